use crate::harness::{Project, paths};
use serde_json::{Value, json};

fn assert_outside(project: &Project, path: Value) {
    let mut client = project.serve();
    let _exists_already = client.try_call("create_session", json!({ "name": "s" }));
    for (tool, arguments) in [
        ("rank_files", json!({ "prompt": "needle", "path": path })),
        ("distill", json!({ "prompt": "needle", "path": path })),
        ("examine", json!({ "path": path })),
        ("chronicle", json!({ "path": path })),
        ("pin_files", json!({ "session": "s", "paths": [path] })),
    ] {
        client.assert_refused(tool, arguments, "outside_root");
    }
}

#[test]
fn no_path_leaves_the_root() {
    let project = Project::with(&[("src/a.rs", "needle"), ("../project2/b.rs", "needle")]);
    for path in ["..", "../project2/b.rs", "src/../../project2", "../absent"] {
        assert_outside(&project, path.into());
    }
    assert_outside(&project, json!(project.root().with_file_name("project2")));
}

#[cfg(unix)]
#[test]
fn no_link_is_followed_even_in_place_of_a_pinned_file() {
    let project = Project::with(&[("src/a.rs", "needle"), ("../outside/a.rs", "needle private")]);
    let link =
        |target, name| std::os::unix::fs::symlink(target, project.root().join(name)).unwrap();
    link("../outside/a.rs", "file.rs");
    link("../outside", "folder");
    link(".", "circle");
    for path in ["file.rs", "folder", "folder/a.rs", "folder/absent"] {
        assert_outside(&project, path.into());
    }
    let mut client = project.serve();
    let output = client.call("rank_files", json!({ "prompt": "needle" }));
    assert_eq!(paths(&output), ["src/a.rs"]);
    assert_eq!(output["skipped"]["links"], 3);

    client.call("pin_files", json!({ "session": "s", "paths": ["src/a.rs"] }));
    std::fs::remove_dir_all(project.root().join("src")).unwrap();
    link("../outside", "src");
    let output = client.call("distill", json!({ "prompt": "needle", "session": "s" }));
    assert_eq!(output["context"], "");
    assert_eq!(output["metadata"]["omitted_pins"], json!(["src/a.rs"]));
}

#[test]
fn what_must_not_be_shown_is_skipped_counted_and_cannot_be_pinned() {
    let key = format!("needle = '''-----BEGIN PRIVATE KEY-----\n{}'''", "Ab1".repeat(20));
    let huge = "needle ".repeat(200_000);
    let hidden = [
        (".env", "needle"),
        ("a.pem", "needle"),
        ("b.py", &key),
        ("c.png", "needle\0"),
        ("d.txt", &huge),
        ("out/e.py", "needle"),
    ];
    let project = Project::with(&hidden);
    project.write(".gitignore", "out/\r\n");
    project.write(".github/ci.yml", "needle");
    let mut client = project.serve();
    let output = client.call("rank_files", json!({ "prompt": "needle" }));
    assert_eq!(paths(&output), [".github/ci.yml"]);
    assert_eq!(
        output["skipped"],
        json!({ "binary": 1, "huge": 1, "unreadable": 0, "sensitive": 3, "links": 0 })
    );
    client.call("create_session", json!({ "name": "s" }));
    for (path, _) in hidden {
        client.assert_refused(
            "pin_files",
            json!({ "session": "s", "paths": [path] }),
            "file_skipped",
        );
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_counted_as_unreadable_and_never_opened() {
    let project = Project::with(&[]);
    assert!(
        std::process::Command::new("mkfifo")
            .arg(project.root().join("pipe.rs"))
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(project.serve().call("examine", json!({}))["skipped"]["unreadable"], 1);
}

#[test]
fn a_missing_folder_stops_the_start_with_its_name() {
    let project = Project::with(&[]);
    let mut command = project.server();
    let ended =
        command.args(["--path", "absent"]).stderr(std::process::Stdio::piped()).output().unwrap();
    assert!(!ended.status.success());
    assert!(String::from_utf8_lossy(&ended.stderr).contains("absent"));
}

#[cfg(unix)]
#[test]
fn started_at_the_top_of_the_disk_or_at_home_it_asks_for_a_path() {
    let project = Project::with(&[("../home/notes.txt", "private")]);
    let home = project.root().with_file_name("home").canonicalize().unwrap();
    for folder in [std::path::Path::new("/"), &home] {
        let server = || {
            let mut command = project.server();
            command.current_dir(folder).stderr(std::process::Stdio::piped());
            command
        };
        let ended = server().output().unwrap();
        assert_eq!(ended.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&ended.stderr).contains("--path"));

        // A folder that the user names is served, whichever it is.
        assert!(server().arg("--path").arg(folder).output().unwrap().status.success());
        assert!(server().arg("--path=.").output().unwrap().status.success());
        assert!(server().env("REPO_CONTEXT_PATH", folder).output().unwrap().status.success());
    }
}
