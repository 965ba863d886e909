//! `call`, `test`, `install` and the command line's habits.

use crate::support::*;
use serde_json::{Value, json};
use std::fs;

#[test]
fn call_prints_the_result_or_the_refusal() {
    let home = Home::new();
    assert_eq!(
        home.run(&["call", "echo", r#"{"on":true}"#]),
        (0, "{\"count\":10,\"on\":true}\n".into())
    );
    assert_eq!(home.run(&["call", "echo", "{"]).0, 2);
    assert_starts(
        &home.run(&["--read-only", "call", "add_note", r#"{"text":"a"}"#]).1,
        "Refused: not_permitted",
    );
    for (answer, status) in [("y", 0), ("n", 1)] {
        let (code, screen) =
            terminal::answering(home.command(&["call", "add_note", r#"{"text":"a"}"#]), answer);
        assert_eq!(code, status);
        assert!(!screen.contains("their host"), "{screen}");
    }
}

#[test]
fn a_writing_example_runs_only_after_a_yes() {
    let home = Home::new();
    let (status, printed) = home.run(&["test"]);
    assert!(status == 0 && printed.contains("3 passed, 0 failed, 1 skipped"), "{printed}");
    assert_has(
        &terminal::answering(home.command(&["test"]), "y").1,
        "4 passed, 0 failed, 0 skipped",
    );
}

#[test]
fn the_command_line_explains_itself() {
    let home = Home::new();
    assert_eq!(
        home.run(&["--version"]).1,
        concat!("probe-server ", env!("CARGO_PKG_VERSION"), "\n")
    );
    assert_has(&home.run(&["--help"]).1, "PROBE_SERVER_API_KEY  Key of the API.");
    assert_has(&home.run(&["completions", "bash"]).1, "--api-url");
    assert_has(&terminal::answering(home.command(&[]), "\u{4}").1, "is waiting for an MCP host");
}

#[test]
fn install_keeps_the_rest_of_the_file_and_uninstall_restores_it() {
    let json = |section| {
        format!(
            "\u{feff}{{\r\n  // Mine.\r\n  \"{section}\": {{\r\n    \
             \"other\": {{ \"command\": \"x\" }}\r\n  }}\r\n}}\r\n"
        )
    };
    let hosts = [
        (
            "claude-desktop",
            ".config/Claude/claude_desktop_config.json",
            json("mcpServers"),
            "\"args\"",
        ),
        ("claude-code", ".mcp.json", json("mcpServers"), "${PROBE_SERVER_API_KEY:-}"),
        ("cursor", ".cursor/mcp.json", json("mcpServers"), "${env:PROBE_SERVER_API_KEY}"),
        ("vscode", ".vscode/mcp.json", json("servers"), "\"type\": \"stdio\""),
        (
            "codex",
            ".codex/config.toml",
            "# Mine.\n[mcp_servers.other]\ncommand = \"x\"\n".into(),
            "env_vars = [\"PROBE_SERVER_API_KEY\"]",
        ),
    ];
    for (host, file, before, expected) in hosts {
        let home = Home::new();
        let (path, install) =
            (home.0.path().join(file), ["install", host, "--name", "a.b", "--stage", "x \"y\""]);
        assert_has(&home.run(&["install", host, "--print"]).1, env!("CARGO_BIN_EXE_probe-server"));
        assert!(!path.exists() && home.run(&install).0 == 0 && path.exists());
        fs::write(&path, &before).unwrap();
        assert_has(&home.run(&install).1, "was added to");
        let after = fs::read_to_string(&path).unwrap();
        assert!(
            after.contains(expected) && after.contains("Mine.") && !after.contains(API_KEY),
            "{after}"
        );
        assert_has(&home.run(&install).1, "is already in");
        assert_has(&home.run(&[&install[..], &["--read-only"]].concat()).1, "was updated in");
        assert_has(&home.run(&["uninstall", host, "--name", "a.b"]).1, "was removed from");
        assert_eq!(fs::read_to_string(&path).unwrap(), before);
        fs::write(&path, "{ broken").unwrap();
        assert_has(&home.run(&install).1, "was left as it is");
        assert_eq!(fs::read_to_string(&path).unwrap(), "{ broken");
    }
}

#[test]
fn the_installed_entry_starts_the_server_as_it_was_set_up() {
    let home = Home::new();
    home.run(&["install", "claude-code", "--read-only", "--stage=-x"]);
    let file: Value =
        serde_json::from_slice(&fs::read(home.0.path().join(".mcp.json")).unwrap()).unwrap();
    let args: Vec<_> = file["mcpServers"]["probe-server"]["args"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(Value::as_str)
        .collect();
    let mut client = stdio::Client::of(home.command(&args), OLD, json!({}));
    assert_has(
        &client.request("prompts/get", call("summarize", json!({ "tone": "a" }))).to_string(),
        "notes on -x",
    );
    assert_has(&client.greeting.to_string(), "read-only");
}
