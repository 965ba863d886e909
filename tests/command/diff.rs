use crate::support::{Project, TOOL, TOOL_FILE, tool};
use serde_json::json;
use std::process::Command;

fn commit(project: &Project) {
    for arguments in ["init -q", "add .", "commit -qm change"] {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        git.args(["-c", "commit.gpgsign=false"]).args(arguments.split(' '));
        assert!(git.current_dir(project.path("")).status().unwrap().success());
    }
}

#[test]
fn a_side_may_be_a_git_revision() {
    let project = Project::with_spec();
    commit(&project);
    project.run(&["diff", "HEAD"]).gives(0, "No changes.");
    project.write(TOOL_FILE, TOOL.replace("effect: read", "effect: write"));
    let notes =
        "### Wider reach\n\n- Tool `list_notes`: the effect is now `write`, and was `read`.\n";
    assert_eq!(project.run(&["diff", "HEAD"]).gives(1, "").stdout, notes);
    commit(&project);
    project.run(&["diff", "HEAD~1", "HEAD"]).gives(1, notes);
    project.run(&["diff", "HEAD~1:spec", "spec"]).gives(1, notes);
    let elsewhere = Project::with_spec();
    elsewhere.run(&["diff", "HEAD~1", project.path("spec").to_str().unwrap()]).gives(1, notes);

    project.run(&["diff", "v9"]).gives(2, "neither a path nor a git revision");
    project.run(&["diff", "HEAD:api"]).gives(2, "that revision has no `api`");
    project.run(&["diff", "--", "--output=x"]).gives(2, "neither");
    project.write(TOOL_FILE, "name: [");
    project.run(&["diff", "HEAD"]).gives(2, "spec/tools/list.yaml:");
}

#[test]
fn a_side_may_be_a_file_of_tools() {
    let project = Project::with_spec();
    project.write("a.json", json!([tool("a")]).to_string());
    project.write("b.json", json!([tool("a"), tool("b")]).to_string());
    project.run(&["diff", "a.json", "b.json"]).gives(0, "### Added\n\n- Tool `b` is new.");
    let expected = json!([{
        "impact": "breaking", "kind": "tool", "subject": "b", "parameter": null,
        "message": "was removed, or renamed without an alias",
    }]);
    let run = project.run(&["diff", "b.json", "a.json", "--format", "json"]);
    assert_eq!(run.gives(1, "").json(), expected);
    commit(&project);
    project.write("b.json", "[]");
    project.run(&["diff", "HEAD", "b.json"]).gives(1, "Tool `a` was removed");
}

#[test]
fn what_is_published_more_loosely_is_compared_as_it_is_enforced() {
    let output = json!({"type": "object", "properties": {
        "day": {"type": "string", "format": "date", "pattern": r"^[\d-.]+$"},
        "price": {"type": "number", "multipleOf": 0.01},
        "constructor": {"type": "string", "not": {"pattern": "(?i)none"}},
    }});
    let project = Project::with_spec();
    project.write(TOOL_FILE, format!("{TOOL}output: {output}\n"));
    project.run(&["generate"]).gives(0, "");
    let listed = std::fs::read_to_string(project.path("generated/lists/tools.json")).unwrap();
    let mut earlier: serde_json::Value = serde_json::from_str(&listed).unwrap();
    let published = std::mem::replace(&mut earlier["tools"][0]["outputSchema"], output.clone());
    let day = json!({"type": "string", "x-format": "date", "pattern": r"^[\d\-.]+$"});
    assert_eq!(published["properties"]["day"], day);
    project.write("earlier.json", earlier.to_string());
    project.run(&["diff", "earlier.json", "generated/lists/tools.json"]).gives(0, "No changes.");

    commit(&project);
    project.write(TOOL_FILE, format!("{TOOL}output: {output}\n").replace("0.01", "0.001"));
    project.run(&["diff", "HEAD"]).gives(1, "no longer has `multipleOf: 0.01`");
}
