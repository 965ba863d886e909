use crate::{Project, TOOL, TOOL_FILE};

#[test]
fn the_output_follows_the_spec_and_survives_its_errors() {
    let project = Project::new();
    project.run(&["generate", "--check"]).gives(1, "server.rs is out of date");
    assert!(!project.path("generated").exists());
    project.run(&["generate"]).gives(0, "Updated");
    project.run(&["generate", "spec/"]).gives(0, "up to date");
    project.run(&["generate", "--check"]).gives(0, "up to date");

    let manual = project.read("generated/README.md");
    project.write(TOOL_FILE, TOOL.replace("List notes", "Notes"));
    project.run(&["generate"]).gives(1, "spec/tools/list.yaml:2:8");
    assert_eq!(project.read("generated/README.md"), manual);

    project.write(TOOL_FILE, TOOL.replace("List notes", "Show notes"));
    project.run(&["generate", "--check"]).gives(1, "README.md is out of date");
    project.run(&["generate", "--out", "a/b"]).gives(0, "a/b");
    assert!(project.read("a/b/lists/tools.json").contains("Show notes"));
    assert_eq!(project.read("generated/README.md"), manual);
    project.run(&["generate", "nowhere"]).gives(2, "cannot read the spec: nowhere");
}
