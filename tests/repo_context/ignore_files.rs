//! Which ignore files count, and in which order.

use crate::harness::{Client, Project};
use std::sync::mpsc;
use std::time::Duration;

fn visible(mut client: Client) -> Vec<String> {
    // On a thread of its own, so that a server that waits on a pipe fails the test.
    let (sender, answer) = mpsc::channel();
    std::thread::spawn(move || sender.send(client.ranked("needle")));
    let mut paths = answer.recv_timeout(Duration::from_secs(120)).expect("the server answers");
    paths.sort();
    paths
}

fn project_with_needles(paths: &[&str]) -> Project {
    let project = Project::with(&[]);
    for path in paths {
        project.write(path, "needle");
    }
    project
}

#[test]
fn the_nearest_rule_decides_as_in_git() {
    let project = project_with_needles(&[
        "a.log",
        "app/a.log",
        "app/deep/a.log",
        "app/local.py",
        "app/out/a.py",
        "app/user.bak",
        "lib/a.log",
        "lib/kept.bak",
        "nested/a.log",
    ]);
    project.git(&["init"]);
    project.git(&["init", "nested"]);
    project.write("../home/git/ignore", "*.bak");
    project.write(".git/info/exclude", "local.py\n!kept.bak");
    project.write(".gitignore", b"\xef\xbb\xbf*.log\r\n[z-a]\n# caf\xe9\n/app/out/\n");
    project.write("app/.gitignore", "!/a.log");

    assert_eq!(visible(project.serve()), ["app/a.log", "lib/kept.bak", "nested/a.log"]);
    assert_eq!(visible(Client::start(project.server().args(["--path", "app"]))), ["a.log"]);
}

#[test]
fn a_worktree_uses_the_exclude_file_of_its_repository() {
    let project = project_with_needles(&["a.py"]);
    project.commit("First", "2024-01-01", "Start");
    project.git(&["worktree", "add", "../other"]);
    project.write("../other/local.py", "needle");
    project.write(".git/info/exclude", "local.py");
    assert_eq!(visible(Client::start(project.server().args(["--path", "../other"]))), ["a.py"]);
}

#[test]
fn a_huge_ignore_file_is_not_read() {
    let project = project_with_needles(&["a.py"]);
    project.write(".gitignore", "a.py\n".to_owned() + &"#".repeat(2 << 20));
    assert_eq!(visible(project.serve()), ["a.py"]);
}

#[cfg(unix)]
mod links {
    use super::*;
    use std::path::Path;

    /// One above the served folder `app`, one in it, one below it, and the repository's own.
    const IGNORE_FILES: [&str; 4] =
        [".gitignore", "app/.gitignore", "app/src/.gitignore", ".git/info/exclude"];

    /// Has `make` put something in the place of each ignore file in turn.
    fn assert_nothing_is_ignored(make: impl Fn(&Project, &Path)) {
        for name in IGNORE_FILES {
            let project = project_with_needles(&["app/src/a.py"]);
            project.commit("First", "2024-01-01", "Start");
            project.write(name, "");
            let place = project.root().join(name);
            std::fs::remove_file(&place).unwrap();
            make(&project, &place);
            let client = Client::start(project.server().args(["--path", "app"]));
            assert_eq!(visible(client), ["src/a.py"], "{name}");
        }
    }

    fn link_to_outside(project: &Project, place: &Path) {
        std::os::unix::fs::symlink(project.root().with_file_name("outside"), place).unwrap();
    }

    fn make_pipe(place: &Path) {
        assert!(std::process::Command::new("mkfifo").arg(place).status().unwrap().success());
    }

    #[test]
    fn an_ignore_file_that_links_to_a_file_is_not_followed() {
        for padding in [0, 2 << 20] {
            assert_nothing_is_ignored(|project, place| {
                project.write("../outside", "a.py\n".to_owned() + &"#".repeat(padding));
                link_to_outside(project, place);
            });
        }
    }

    #[test]
    fn an_ignore_file_that_is_a_pipe_or_links_to_one_blocks_no_call() {
        assert_nothing_is_ignored(|_, place| make_pipe(place));
        assert_nothing_is_ignored(|project, place| {
            make_pipe(&project.root().with_file_name("outside"));
            link_to_outside(project, place);
        });
    }

    #[test]
    fn the_users_own_ignore_file_may_be_a_link() {
        let project = project_with_needles(&["a.py", "b.py"]);
        project.write("../outside", "a.py");
        project.write("../home/git/config", "");
        link_to_outside(&project, &project.root().join("../home/git/ignore"));
        assert_eq!(visible(project.serve()), ["b.py"]);
    }
}
