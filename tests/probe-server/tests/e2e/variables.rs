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
