//! The variables that `install` has a host pass on, and what hosts send for an unset one.

use crate::support::*;
use std::fs;

const SHELL: [(&str, &str); 5] = [
    ("XDG_STATE_HOME", "/kept"),
    ("DISPLAY", ":7"),
    ("HTTPS_PROXY", "ada:hunter2@proxy.example:3128"),
    ("http_proxy", "http://proxy.example"),
    ("PROBE_SERVER_API_URL", "https://ada:hunter2@api.example"),
];

fn install(home: &Home, args: &[&str]) -> String {
    let mut command = home.command(&[&["install"], args].concat());
    command.envs(SHELL);
    let (status, printed) = output(command);
    assert!(status == 0 && !printed.contains("hunter2"), "{printed}");
    printed
}

#[test]
fn each_host_gets_what_the_shell_has_set_and_no_password() {
    for (host, expected) in [
        ("claude-code", [r#""HTTPS_PROXY":"${HTTPS_PROXY:-}""#, "${PROBE_SERVER_API_URL:-}"]),
        ("cursor", [r#""DISPLAY":"${env:DISPLAY}""#, r#""XDG_STATE_HOME":"/kept""#]),
        ("codex", [r#""DISPLAY","HTTPS_PROXY","http_proxy"]"#, r#"env.XDG_STATE_HOME = "/kept""#]),
        ("gemini-cli", [r#""DISPLAY":"${DISPLAY:-}""#, "${PROBE_SERVER_API_URL:-}"]),
        ("opencode", [r#""environment": {"XDG_STATE_HOME":"/kept"}"#, r#""type": "local""#]),
        ("claude-desktop", [r#""http_proxy":"http://proxy.example""#, "HTTPS_PROXY holds a pass"]),
    ] {
        let printed = install(&Home::new(), &[host, "--print"]);
        for part in expected {
            assert_has(&printed, part);
        }
    }
}

#[test]
fn installing_again_mends_an_old_reference_and_keeps_the_persons_own() {
    let home = Home::new();
    let env = r#"{ "PROBE_SERVER_API_KEY": "${PROBE_SERVER_API_KEY}", "DISPLAY": ":1" }"#;
    home.write(".mcp.json", &format!(r#"{{"mcpServers":{{"probe-server":{{"env":{env}}}}}}}"#));
    install(&home, &["claude-code"]);
    let file = fs::read_to_string(home.path(".mcp.json")).unwrap();
    assert_has(&file, r#""${PROBE_SERVER_API_KEY:-}""#);
    assert_has(&file, r#""DISPLAY": ":1""#);

    for (before, own) in [
        ("[mcp_servers.probe-server]\nenv_vars = [\"A\"]\nenv.B = \"b\"\n", "[\"A\", \"PROBE_"),
        ("mcp_servers = { probe-server = { env = { B = \"b\" } } }\n", "B = \"b\""),
        ("mcp_servers = {}\n", "env_vars"),
    ] {
        home.write(".codex/config.toml", before);
        install(&home, &["codex"]);
        let file = fs::read_to_string(home.path(".codex/config.toml")).unwrap();
        assert_has(&file, own);
        assert_has(&file, r#"XDG_STATE_HOME = "/kept""#);
        assert_has(&install(&home, &["codex"]), "is already in");
    }
}

#[test]
fn a_remote_entry_has_the_address_and_refers_to_the_token() {
    let remote = ["--remote", "https://example.com/mcp", "--token-from", "TEAM"];
    for (host, token) in [
        ("cursor", "Bearer ${env:TEAM}"),
        ("vscode", "Bearer ${env:TEAM}"),
        ("codex", r#"bearer_token_env_var = "TEAM""#),
    ] {
        let printed = install(&Home::new(), &[&[host, "--print"], &remote[..]].concat());
        assert_has(&printed, token);
        assert!(printed.contains(remote[1]) && !printed.contains("command"), "{printed}");
    }
}

#[test]
fn a_remote_entry_that_would_not_work_or_would_leak_is_refused() {
    let home = Home::new();
    for host in ["cursor", "codex"] {
        install(&home, &[host, "--remote", "https://a.example/mcp", "--token-from", "TEAM"]);
        assert_has(&install(&home, &[host, "--remote", "https://a.example/mcp"]), "is already in");
    }
    for (arguments, cause) in [
        ("cursor --remote https://b.example/mcp", "leads elsewhere"),
        ("codex", "leads elsewhere"),
        ("claude-desktop --remote https://a.example/mcp", "custom connector"),
        ("vscode --remote a.example/mcp", "whole address"),
        ("vscode --remote https://ada:hunter2@a.example/mcp", "holds a login"),
        ("vscode --remote http://a.example/mcp --token-from TEAM", "in the clear"),
        ("vscode --remote https://a.example/mcp --token-from hunter2", "name of a variable"),
        ("vscode --remote https://a.example/mcp --read-only", "--read-only would have no effect"),
    ] {
        let words: Vec<_> = ["install"].into_iter().chain(arguments.split(' ')).collect();
        let (status, printed) = output(home.command(&words));
        assert!(
            status == 2 && printed.contains(cause) && !printed.contains("hunter2"),
            "{printed}"
        );
    }
}

#[test]
fn a_secret_that_is_empty_or_only_its_own_reference_is_missing() {
    let home = Home::new();
    for sent in
        ["", "${PROBE_SERVER_API_KEY}", "${env:PROBE_SERVER_API_KEY}", "${user_config.api_key}"]
    {
        let mut command = home.command(&["call", "list_notes"]);
        command.env("PROBE_SERVER_API_KEY", sent);
        assert_has(&output(command).1, "the setting `api_key` is missing");
    }
}
