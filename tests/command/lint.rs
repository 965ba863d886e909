use crate::support::{Project, TOOL, TOOL_FILE, assert_holds, tool};
use serde_json::json;
use std::process::Stdio;

fn with_a_noun_title() -> Project {
    let project = Project::with_spec();
    project.write(TOOL_FILE, TOOL.replace("List notes", "Notes"));
    project
}

#[test]
fn the_exit_status_tells_clean_from_faulty_from_unreadable() {
    let project = Project::with_spec();
    project.run(&["lint"]).gives(0, "0 errors, 0 warnings.\n1 tool, about 26 tokens");
    project.run(&["lint", "."]).gives(0, "0 errors");
    project.run(&["lint", "--tool-token-budget", "5"]).gives(0, "0 errors, 1 warning");
    project.run(&["lint", "--token-budget", "5", "--deny-warnings"]).gives(1, "context-budget");
    with_a_noun_title().run(&["lint"]).gives(1, "--> spec/tools/list.yaml:2:8");
    project.run(&["lint", "nowhere"]).gives(2, "cannot read nowhere");
    project.run(&["lint", TOOL_FILE]).gives(2, "name the folder");
    project.run(&["lint", "--hosts", "curser"]).gives(2, "cursor");
    project.run(&["lint", "spec", "--", "server"]).gives(2, "cannot be used with");
    project.write("a.json", "{\n  \"tools\": [1 2]}");
    project.run(&["lint", "a.json"]).gives(2, "a.json:2:");
    project.write("a.json", "{}");
    project.run(&["lint", "a.json"]).gives(2, "holds no tools");
}

#[test]
fn each_format_has_the_finding_and_its_place() {
    let project = with_a_noun_title();
    let as_format = |format| project.run(&["lint", "--format", format]).gives(1, "");
    let expected = json!([{
        "rule": "title-imperative",
        "guidance": "write-one-tool-description-for-one-decision",
        "severity": "error",
        "message": "the title of `list_notes` is not an order",
        "help": "start with a plain verb, as in \"Pause deliveries\"; one that is mostly a noun \
            needs an article, as in \"File a bug\"",
        "file": TOOL_FILE, "line": 2, "column": 8, "subject": "list_notes", "parameter": null,
    }]);
    assert_eq!(as_format("json").json(), expected);
    let place = json!({
        "artifactLocation": { "uri": TOOL_FILE },
        "region": { "startLine": 2, "startColumn": 8 },
    });
    let sarif = as_format("sarif").json();
    assert_eq!(sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"], place);
    let github = as_format("github").stdout;
    assert!(github.starts_with("::error file=spec/tools/list.yaml,line=2,col=8,title=title-"));
    assert_eq!(github.lines().count(), 1);
}

#[test]
fn a_file_of_tools_may_have_three_shapes() {
    let (project, tools) = (Project::with_spec(), json!([tool("a")]));
    let result = json!({ "tools": tools });
    for shape in [&tools, &result, &json!({ "jsonrpc": "2.0", "id": 1, "result": result })] {
        project.write("a.json", format!("{shape:#}"));
        let run = project.run(&["lint", "a.json", "--format", "json"]);
        assert_eq!(run.findings(), ["description-declarative a"]);
        let line = run.json()[0]["line"].as_u64().unwrap() as usize;
        assert!(project.read("a.json").lines().nth(line - 1).unwrap().contains("List the"));
    }
    project.run(&["lint", "a.json"]).gives(1, "stayed silent: instructions-complete, ");
}

#[test]
fn hosts_choose_the_limits() {
    let project = Project::with_spec();
    project.write(TOOL_FILE, TOOL.replace("list_notes", &"n".repeat(58)));
    project.run(&["lint"]).gives(0, "reported for cursor");
    project.run(&["lint", "--hosts", "codex,vscode"]).gives(0, "0 warnings");
}

fn with_many_faults() -> Project {
    let project = Project::with_spec();
    let tools: Vec<_> = (0..100).map(|n| tool(&format!("t{n}"))).collect();
    project.write("a.json", format!("{:#}", json!(tools)));
    project
}

#[test]
fn a_hundred_tools_with_one_fault_fit_a_screen() {
    let project = with_many_faults();
    assert!(project.run(&["lint", "a.json"]).gives(1, "100 errors").stdout.lines().count() < 50);
    let all = project.run(&["lint", "a.json", "--all"]).stdout;
    assert_eq!(all.matches("--> a.json").count(), 100);
}

#[test]
fn a_closed_pipe_changes_nothing() {
    let project = with_many_faults();
    for (arguments, status) in [(&["lint", "a.json"][..], 1), (&["completions", "bash"], 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = project.command(arguments);
        let output = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(status), vec![]));
    }
}

#[test]
fn escape_sequences_come_only_from_color_that_was_asked_for() {
    let project = Project::with_spec();
    project.write("a.json", json!([tool("a\u{1b}[2J")]).to_string().replace("\\u001b", "\u{1b}"));
    let has_escapes = |variables: &[&str]| {
        let mut command = project.command(&["lint", "a.json"]);
        let output = command.envs(variables.iter().map(|name| (name, "1"))).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        output.stdout.contains(&0x1b)
    };
    assert!(!has_escapes(&[]) && !has_escapes(&["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(has_escapes(&["CLICOLOR_FORCE"]));
}

#[test]
fn rules_and_commands_explain_themselves() {
    let project = Project::with_spec();
    project.run(&["explain"]).gives(0, "no-secrets");
    project.run(&["explain", "boolean-polarity"]).gives(0, "Good:");
    project.run(&["explain", "confirm-every-writing-tool"]).gives(0, "write-confirmed");
    project.run(&["explain", "no-secret"]).gives(2, "did you mean `no-secrets`?");
    project.run(&["completions", "zsh"]).gives(0, "--deny-warnings");
    project.run(&["--version"]).gives(0, env!("CARGO_PKG_VERSION"));
}

#[test]
fn sarif_doubles_every_brace_of_a_message() {
    let project = Project::with_spec();
    project.write("spec/prompts/a.yaml", "name: a\nmessages: [{ text: '{{ 0' }]\n\"{0}\": 1");
    let log = project.run(&["lint", "--format", "sarif"]).gives(1, "").json();
    let run = &log["runs"][0];
    let results =
        run["results"].as_array().unwrap().iter().map(|result| &result["message"]["text"]);
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap().iter().flat_map(|rule| {
        [&rule["shortDescription"]["text"], &rule["help"]["text"], &rule["help"]["markdown"]]
    });
    let texts: Vec<_> = results.chain(rules).map(|text| text.as_str().unwrap()).collect();
    for text in &texts {
        assert!(!text.replace("{{", "").replace("}}", "").contains(['{', '}']), "{text}");
    }
    assert_holds(&texts.concat(), &["unknown key `{{0}}`", "write `{{{{ name }}}}` for a value"]);
}

#[cfg(unix)]
#[test]
fn links_in_a_spec_are_followed_and_a_circle_is_named() {
    let project = Project::with_spec();
    let link =
        |target: &str, path: &str| std::os::unix::fs::symlink(target, project.path(path)).unwrap();
    project.write("elsewhere/find.YML", TOOL.replace("list_notes", "find_notes"));
    link("../../elsewhere", "spec/tools/more");
    link("nowhere", "spec/tools/.#list.yaml");
    link("nowhere", "spec/notes.txt");
    link(".", "spec/.here");
    project.run(&["lint"]).gives(0, "2 tools");
    link("nowhere", "spec/tools/gone.yaml");
    project.run(&["lint"]).gives(1, "spec/tools/gone.yaml:1:1");
    link("..", "spec/tools/up");
    project.run(&["lint"]).gives(2, "spec/tools/up: this link is circular");
    project.run(&["generate", TOOL_FILE]).gives(2, "cannot read the spec");
}
