use crate::support::{Project, TOOL, TOOL_FILE};

#[test]
fn the_output_follows_the_spec_and_survives_its_errors() {
    let project = Project::with_spec();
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

#[test]
fn a_server_links_the_engines_that_its_spec_uses_and_no_others() {
    let linked = |file: &str, yaml: &str| {
        let project = Project::with_spec();
        project.write(file, yaml);
        project.run(&["generate"]).gives(0, "Updated");
        let rust = project.read("generated/server.rs");
        [".with_plain_patterns()", ".with_patterns()", ".with_templates()"]
            .map(|engine| rust.contains(engine))
    };
    assert_eq!(linked(TOOL_FILE, TOOL), [false, false, false]);

    let coded = "{ type: object, properties: { id: { type: string, description: Its code., pattern: ^a } } }";
    let keyed = "{ type: object, patternProperties: { ^a: { type: string } } }";
    let shared = format!("{TOOL}output: {{ $ref: Note }}\n");
    for tool in [format!("{TOOL}input: {coded}"), format!("{TOOL}output: {keyed}")] {
        assert_eq!(linked(TOOL_FILE, &tool), [true, false, false], "{tool}");
        for rare in [r"^(a)\1", r"^\pL", r"^\h"] {
            assert_eq!(
                linked(TOOL_FILE, &tool.replace("^a", rare)),
                [false, true, false],
                "{rare}"
            );
        }
    }
    let project = Project::with_spec();
    project.write(TOOL_FILE, shared);
    project.write("spec/types/note.yaml", format!("name: Note\nschema: {coded}"));
    project.run(&["generate"]).gives(0, "Updated");
    assert!(project.read("generated/server.rs").contains(".with_plain_patterns()"));

    let about = "description: Holds a note.\nuse_cases: [review]\npermissions: [read]";
    let templated = [
        (
            "tools",
            format!(
                "name: clear\ntitle: Clear notes\n{about}\neffect: write\nside_effects: [Clears them.]\nconfirm: Clear?"
            ),
        ),
        (
            "prompts",
            "name: recap\ndescription: Asks for a recap.\nmessages: [{ text: Recap. }]".into(),
        ),
        (
            "resources",
            format!(
                "name: note\n{about}\nuri: note://{{id}}\n\
                 variables: {{ id: {{ description: Its code. }} }}\ntext: '{{{{ id }}}}'"
            ),
        ),
    ];
    for (folder, yaml) in templated {
        assert_eq!(
            linked(&format!("spec/{folder}/more.yaml"), &yaml),
            [false, false, true],
            "{yaml}"
        );
    }
}

#[test]
fn each_field_of_a_uris_variables_warns_of_paths() {
    let project = Project::with_spec();
    let resource = "name: note\nuri: 'notes://{name}/{+path}{?page}'\n\
        variables: { name: { description: The note's name. } }";
    project.write("spec/resources/note.yaml", resource);
    project.run(&["generate"]).gives(0, "Updated");
    let warning = "    /// The value is percent-decoded, and may hold `/` or `..`.\n    \
        /// To use it in a path, call `toolcharter_runtime::join_within(folder, value)`.\n";
    let rust = project.read("generated/server.rs");
    assert_eq!(rust.matches(warning).count(), 3, "{rust}");
    assert!(
        rust.contains(&format!("/// The note's name.\n    ///\n{warning}    pub name: String"))
    );
}
