use crate::support::{Project, assert_holds};

const TOOL: &str = "{ name: type, effect: write, refusals: [not_permitted] }";

#[test]
fn methods_are_inserted_in_the_words_and_layout_of_the_file() {
    let project = Project::with_demo();
    project.write("demo/spec/tools/type.yaml", TOOL);
    let before = "\u{feff}// é }\r\nuse crate::api::{self, Handlers as H};\r\n\
                  use toolcharter_runtime::{Context, Refusal};\r\n\
                  impl H for Server {\r\n\tasync fn greet() { \"}\" }\r\n\tasync fn gone() {}\r\n";
    let after = "}\r\n#[cfg(test)] mod tests { impl api::Handlers for Fake {} }";
    project.write("demo/src/main.rs", "fn main() {}");
    project.write("demo/src/server/handlers.rs", format!("{before}{after}"));
    let printed = project.expect(0, "scaffold demo/spec");
    assert_holds(&printed, &["Added `type`", "handlers.rs:6: no definition needs `gone`"]);
    let method = "\r\n\tasync fn r#type(\r\n\t\t&self,\r\n\t\t_cx: &Context,\r\n\
                  \t\t_confirmed: toolcharter_runtime::Confirmed,\r\n\t\t_input: api::TypeInput,\r\n\
                  \t) -> Result<Vec<toolcharter_runtime::Content>, Refusal<api::TypeCode>> {\r\n\
                  \t\tErr(Refusal::not_implemented())\r\n\t}\r\n";
    assert_eq!(project.read("demo/src/server/handlers.rs"), format!("{before}{method}{after}"));
    let snapshot = project.snapshot();
    project.expect(0, "scaffold demo/spec");
    assert!(project.snapshot() == snapshot);
}

#[test]
fn source_that_leaves_a_doubt_is_not_touched() {
    let block = "impl spec::Handlers for A {}\n";
    for (main, other, cause) in [
        ("fn main() {}", "", "nothing implements `Handlers`"),
        ("\nimpl spec::Handlers for {}", "", "main.rs:2:"),
        (block, block, "choose one with `--file`"),
    ] {
        let project = Project::with_demo();
        project.write("demo/src/main.rs", main);
        project.write("demo/src/other.rs", other);
        let before = project.snapshot();
        assert_holds(&project.expect(2, "scaffold demo/spec"), &[cause]);
        assert!(project.snapshot() == before);
    }
}
