use crate::support::{Project, assert_holds};

#[test]
fn a_new_project_has_no_finding_and_its_output_is_fresh() {
    let project = Project::with_demo();
    assert_eq!(project.expect(0, "lint demo/spec --format json").trim(), "[]");
    project.expect(0, "generate demo/spec --out demo/generated --check");
    for file in ["demo/spec/server.yaml", "demo/spec/tools/greet.yaml"] {
        let text = project.read(file);
        let (_, schema) = text.lines().next().unwrap().split_once("$schema=").unwrap();
        assert!(project.path(file).with_file_name(schema).exists(), "{schema}");
    }
    assert_holds(&project.read("demo/Cargo.toml"), &["name = \"demo\"", "path = ", "[workspace]"]);
    let workflow = project.read("demo/.github/workflows/ci.yml");
    assert_holds(&workflow, &["toolcharter lint", "toolcharter diff", "cargo test"]);
}

#[test]
fn it_starts_a_repository_unless_it_is_in_one() {
    let project = Project::with_demo();
    project.expect(0, "new demo/inner");
    assert!(project.path("demo/.git/HEAD").exists());
    assert!(!project.path("demo/inner/.git").exists());
}

#[test]
fn a_git_source_reaches_the_manifest_and_the_workflow() {
    let project = Project::empty();
    assert_holds(&project.expect(0, "new local"), &["from this machine"]);
    let said = project.expect(0, "new demo --source https://example.com/tools.git#c0ffee");
    assert!(!said.contains("from this machine"), "{said}");
    let keys = r#"git = "https://example.com/tools.git", rev = "c0ffee""#;
    assert_eq!(project.read("demo/Cargo.toml").matches(keys).count(), 2);
    let install = "--git https://example.com/tools.git --rev c0ffee";
    assert_holds(&project.read("demo/.github/workflows/ci.yml"), &[install]);
}

#[test]
fn a_failure_writes_nothing() {
    let project = Project::empty();
    project.write("taken/README.md", "mine");
    project.write("broken.json", "{\n  \"tools\": [}");
    project.write("other.yaml", "a: 1");
    let before = project.snapshot();
    for (arguments, cause) in [
        ("new taken", "README.md exists already"),
        ("new 9lives", "cannot name a binary"),
        ("new build", "is taken"),
        ("new demo --source taken", "does not hold the crates"),
        ("new demo --from gone.json", "cannot read gone.json"),
        ("new demo --from broken.json", "broken.json:2:"),
        ("new demo --from other.yaml", "neither a `tools/list` result"),
    ] {
        assert_holds(&project.expect(2, arguments), &[cause]);
    }
    assert!(project.snapshot() == before);
}

#[test]
fn a_project_is_made_around_a_spec_without_touching_it() {
    let project = Project::with_spec();
    let server =
        project.read("spec/server.yaml") + "version: 2.1.0-beta.1\nlicense: MIT OR Apache-2.0\n";
    project.write("spec/server.yaml", server);
    project.write("README.md", "mine");
    let before = project.snapshot();
    assert_holds(&project.expect(0, "new ."), &["kept your README.md", "Made `notes`"]);
    let after = project.snapshot();
    assert!(before.iter().all(|(path, contents)| after[path] == *contents));
    assert_eq!(after.keys().filter(|path| path.starts_with(project.path("spec"))).count(), 2);
    let package = "name = \"notes\"\nversion = \"2.1.0-beta.1\"\nedition = \"2024\"\nlicense = \"MIT OR Apache-2.0\"\n";
    assert_holds(&project.read("Cargo.toml"), &[package]);
    assert_holds(&project.read("src/main.rs"), &["async fn list_notes("]);
    assert_holds(&project.read("generated/README.md"), &["Version: 2.1.0-beta.1", "Licence: MIT"]);
    assert_holds(&project.expect(2, "new ."), &["Cargo.toml exists already"]);

    let served = Project::with_spec();
    let server = served.read("spec/server.yaml");
    served.write("spec/server.yaml", server.replace("install: ", "install: toolcharter serve -- "));
    assert_holds(&served.expect(0, "new ."), &["still names `toolcharter serve`"]);
}

#[test]
fn no_project_is_made_around_a_spec_that_would_not_build() {
    for version in ["1.0", "v1.0.0", "1.02.0", "1.0.0-01", "1.0.0+"] {
        let project = Project::with_spec();
        project.write("spec/server.yaml", project.read("spec/server.yaml") + "version: " + version);
        let before = project.snapshot();
        assert_holds(&project.expect(1, "new ."), &["is not a version", "server.yaml:8:10"]);
        assert!(project.snapshot() == before);
    }
}
