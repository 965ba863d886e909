use crate::support::{Project, TOOL, TOOL_FILE};
use std::fs;

const DESCRIPTION: &str = "description: Lists the notes, newest first.";

/// Checks that `--fix` turns `before` into `after`, and then changes nothing more.
#[track_caller]
fn check(path: &str, before: &[u8], after: &[u8]) {
    let project = Project::with_spec();
    project.write(path, before);
    let target = if path.ends_with(".json") { path } else { "spec" };
    for _ in 0..2 {
        project.run(&["lint", target, "--fix"]);
        let now = fs::read(project.path(path)).unwrap();
        assert!(now == after, "{}", String::from_utf8_lossy(&now));
    }
}

/// `«` and `»` enclose the letters that the fix adds.
fn before_and_after(marked: &str) -> [String; 2] {
    [marked.split(['«', '»']).step_by(2).collect(), marked.replace(['«', '»'], "")]
}

#[test]
fn only_the_verbs_change_in_every_style_of_text() {
    for marked in [
        "description: List«s» the notes by date.   # List the rest",
        "description: 'List«s» the user''s notes.' # List",
        "description: \"Fetch«es» the \\\"List\\\" page\\tand return«s» its text.\"",
        "description: | # List\n  List«s» the notes by date.\n\n  List items are cut.",
        "description: >-\n  Create«s»,\n  update«s» or delete«s» a row.",
        "description:\n  # List\n  Recursively search«es»\n  the tree.",
        "description: &unused !!str List«s» the notes by date.",
        // Not certain, spelled with an escape, and repeated by an alias.
        "description: Fetch a page and extract text.",
        "description: \"\\x4cist the List.\"",
        "description: &text List the notes by date.\noutput: { type: string, description: *text }",
    ] {
        let [before, after] = before_and_after(&TOOL.replace(DESCRIPTION, marked));
        check(TOOL_FILE, before.as_bytes(), after.as_bytes());
    }
    check(TOOL_FILE, TOOL.replace("List notes", "Lists notes").as_bytes(), TOOL.as_bytes());
}

#[test]
fn line_ends_and_encodings_are_kept() {
    let marked = format!("\u{feff}# Größe 𝄞\n{}", TOOL.replace("Lists", "List«s»"));
    let texts = before_and_after(&marked.replace('\n', "\r\n"));
    check(TOOL_FILE, texts[0].as_bytes(), texts[1].as_bytes());
    let utf16 =
        texts.map(|text| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    check(TOOL_FILE, &utf16[0], &utf16[1]);
}

#[test]
fn a_file_of_tools_is_fixed_too() {
    let [before, after] = before_and_after(
        r#"[ {"name":"a" , "description":"\nGet«s» a \u00e9 row","inputSchema":{"type":"object"}}]"#,
    );
    check("a.json", before.as_bytes(), after.as_bytes());
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_read_only_file_stays_as_it_is() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (project, faulty) = (Project::with_spec(), TOOL.replace("Lists", "List"));
    project.write("real.yaml", &faulty);
    fs::remove_file(project.path(TOOL_FILE)).unwrap();
    symlink(project.path("real.yaml"), project.path(TOOL_FILE)).unwrap();
    let set_mode =
        |mode| fs::set_permissions(project.path("real.yaml"), PermissionsExt::from_mode(mode));
    set_mode(0o444).unwrap();
    project.run(&["lint", "--fix"]).gives(2, "read-only");
    assert_eq!(project.read("real.yaml"), faulty);
    set_mode(0o640).unwrap();
    project.run(&["lint", "--fix"]).gives(0, "Fixed 1 finding in 1 file.");
    assert!(project.path(TOOL_FILE).is_symlink() && project.read("real.yaml") == TOOL);
    assert_eq!(project.path("real.yaml").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
