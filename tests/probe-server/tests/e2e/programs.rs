//! Definitions that run a program.

use crate::support::mock::Api;
use crate::support::spec::Shop;
use crate::support::stdio::Client;
use crate::support::*;
use rustix::process::Signal;
use serde_json::{Value, json};
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

const CALL: &str = "tools/call";
const ANY: &str = "input: { additionalProperties: true }";

/// A tool that takes any arguments, and runs a script with the words and keys in `rest`.
fn script(text: &str, rest: &str) -> String {
    format!("{ANY}\ncommand: {{ run: [sh, -c, {}, sh{rest} }}", Value::from(text))
}

fn writing(tool: &str) -> String {
    format!("effect: write\n{tool}")
}

fn shop(server: &str, tools: &[(&str, impl AsRef<str>)]) -> Shop {
    let tools: Vec<_> = tools.iter().map(|(name, keys)| (*name, keys.as_ref())).collect();
    let shop = Shop::new(server, &tools, Api::start(&[]));
    shop.home.write("files/inner/a.txt", "one\n-two\n");
    shop
}

fn client(shop: &Shop) -> Client {
    let mut command = shop.command(&["--folder", "files"]);
    command.env("PATH", format!(".:{}", std::env::var("PATH").unwrap())).env("OTHER_TOKEN", "x");
    Client::of(command, NEW, forms())
}

#[test]
fn no_string_adds_a_word_or_becomes_an_option() {
    let words = r#", "{{ a }}", "--b={{ b }}", [-c, "{{ c }}"], --, "{{ rest }}"]"#;
    let shop = shop("", &[("words", script(r#"printf '%s\0' "$@""#, words))]);
    let mut client = client(&shop);
    let pieces = [
        " ", "\t", "\n", "-", "--", "'", "\"", "\\", "$(id)", "`id`", ";", "|", "*", "~", ",", "é",
        "a", "{{ b }}", "[1, 2]", "\0", "$HOME",
    ];
    let mut random = fastrand::Rng::with_seed(16);
    let mut ran = 0;
    for _ in 0..300 {
        let [a, b, c, d, e]: [String; 5] = std::array::from_fn(|_| {
            (0..random.usize(0..4)).map(|_| pieces[random.usize(..pieces.len())]).collect()
        });
        let answer = client.call("words", json!({ "a": a, "b": b, "c": c, "rest": [d, e] }));
        let expected = [&a, &format!("--b={b}"), "-c", &c, "--", &d, &e];
        if a.starts_with('-') || c.starts_with('-') || expected.concat().contains('\0') {
            assert_starts(&answer, "Needs: `");
        } else {
            assert_eq!(Vec::from_iter(answer.split_terminator('\0')), expected);
            ran += 1;
        }
    }
    assert!(ran > 100);
}

#[test]
fn absent_values_drop_their_words_and_the_spec_alone_writes_options() {
    let words = r#", 1.10, "{{ '--all' if all }}", "{% if n %}-n{{ n }}{% endif %}", "-e{{ e }}",
        "--s={{ s }}", [-x, "{{ x }}"], "{{ list }}", "{{ p }}{{ q }}"]"#;
    let needed = r#"input: { required: [x], properties: { x: {} } }
command: { run: [echo, -x, "{{ x }}", last] }"#;
    let shop = shop("", &[("words", &*script(r#"printf '<%s>' "$@""#, words)), ("needed", needed)]);
    let mut client = client(&shop);
    for (arguments, expected) in [
        (json!({}), "<1.10>"),
        (json!({ "all": false, "n": 0, "s": null, "x": [], "list": [null] }), "<1.10>"),
        (json!({ "all": true, "n": 3, "e": "-", "s": "" }), "<1.10><--all><-n3><-e-><--s=>"),
        (json!({ "x": "", "list": [2, true, { "a": 1 }] }), r#"<1.10><-x><><2><true><{"a":1}>"#),
        (json!({ "list": ["a", "-b"] }), "Needs: `list` must not begin with `-`"),
        (json!({ "x": -1 }), "Needs: `x` must not begin with `-`"),
        (json!({ "p": "", "q": "-r" }), "Needs: `p` with `q` must not begin with `-`"),
        (json!({ "e": "" }), "Needs: `e` must not be empty"),
        (json!({ "list": "a".repeat(3 << 20) }), "Needs: the arguments must be shorter"),
    ] {
        let answer = client.call("words", arguments);
        assert!(
            answer == expected || expected.starts_with("Needs") && answer.starts_with(expected),
            "{answer}"
        );
    }
    assert_starts(&client.call("needed", json!({ "x": [] })), "Needs: `x` must have a value");
}

#[test]
fn a_program_gets_its_own_variables_and_streams_and_no_others() {
    let keys = r#"], env: { KEY: "{{ settings.key }}", GIVEN: "{{ a }}", ABSENT: "{{ b }}" }"#;
    let input = r#"], stdin: { key: "{{ settings.key }}", a: "{{ a }}" }"#;
    let tools = [
        (
            "variables",
            script(
                "env | cut -d= -f1 | grep -vx -e PWD -e SHLVL -e _ | sort; printf %s $KEY | wc -c",
                keys,
            ),
        ),
        ("input", script("cat", input)),
        ("streams", script("cat; ls /proc/$$/fd; cut -d' ' -f6 /proc/$$/stat | grep -cx $$", "]")),
    ];
    let shop = shop("", &tools);
    let mut client = client(&shop);
    assert_eq!(client.call("variables", json!({ "a": 1 })), "GIVEN\nHOME\nKEY\nPATH\n10\n");
    assert_eq!(client.call("input", json!({ "a": 1 })), r#"{"a":1,"key":"[redacted]"}"#);
    assert_eq!(client.call("streams", json!({})), "0\n1\n2\n1\n");
}

#[test]
fn no_argument_leads_out_of_the_folder_or_to_another_program() {
    let tool = |run| {
        format!(
            "{ANY}\ncommand: {{ run: [{run}], folder: '{{{{ settings.folder }}}}/{{{{ sub }}}}' }}"
        )
    };
    let shop = shop("", &[("list", tool("ls")), ("own", tool("./own"))]);
    for (path, says) in
        [("files/own", "fixed"), ("files/inner/own", "chosen"), ("files/inner/ls", "chosen")]
    {
        shop.home.write(path, &format!("#!/bin/sh\necho {says}"));
        fs::set_permissions(shop.home.path(path), PermissionsExt::from_mode(0o755)).unwrap();
    }
    symlink(shop.home.path("spec"), shop.home.path("files/out")).unwrap();
    let mut client = client(&shop);
    assert_eq!(client.call("list", json!({})), "inner\nout\nown\n");
    assert_eq!(client.call("list", json!({ "sub": "inner" })), "a.txt\nls\nown\n");
    assert_eq!(client.call("own", json!({ "sub": "inner" })), "fixed\n");
    for sub in ["..", "inner/../..", "out", "out/tools", shop.home.path("spec").to_str().unwrap()] {
        assert_starts(
            &client.call("list", json!({ "sub": sub })),
            "Needs: `sub` must name a path inside",
        );
    }
    assert_starts(
        &client.call("list", json!({ "sub": "none" })),
        "Needs: `sub` must name a folder",
    );
}

#[test]
fn answers_are_text_lines_or_json_and_failures_say_why() {
    let cat = |answer, rest| {
        format!("{ANY}\ncommand: {{ run: [cat], stdin: '{{{{ a }}}}', answer: {answer} }}\n{rest}")
    };
    let keys = r#", "{{ a }}"], env: { KEY: "{{ settings.key }}" }, refusals: { 3: closed }"#;
    let tools = [
        ("lines", cat("lines", "output: { type: array, items: { type: string } }")),
        ("json", cat("json", "output: { properties: { n: { type: number } } }")),
        ("shaped", cat("text", "result: '<{{ answer }}>'")),
        ("fail", script("seq 100000 >&2; echo no $KEY >&2; exit $1", keys)),
        ("missing", "command: { run: [no-such-program] }".into()),
        ("killed", writing(&script("kill -9 $$", "]"))),
    ];
    let shop = shop("", &tools);
    shop.home.write(
        "spec/resources/file.yaml",
        "name: file\nuri: 'shop://{name}'\ndescription: A file.\nuse_cases: [all]\npermissions: [all]\n\
         command: { run: [cat, 'files/inner/{{ name }}'] }",
    );
    let mut client = client(&shop);
    let read = client.request("resources/read", json!({ "uri": "shop://a.txt" }));
    assert_eq!(read["result"]["contents"][0]["text"], "one\n-two\n", "{read}");
    assert_eq!(
        client.structure("lines", json!({ "a": "a\r\n\nb\n" }))["items"],
        json!(["a", "", "b"])
    );
    let exact = r#"{"n":123456789012345678901234.50}"#;
    assert_eq!(client.call("json", json!({ "a": exact.replace('}', r#","x":1}"#) })), exact);
    assert_has(&client.call("json", json!({ "a": "{\nx" })), "not JSON, at line 2");
    assert_eq!(client.call("shaped", json!({ "a": "a\n" })), "<a>");
    assert_starts(
        &client.call("fail", json!({ "a": 3 })),
        "Refused: closed: The shop is closed. It said:",
    );
    let refusal = client.call("fail", json!({ "a": 4 }));
    assert_starts(
        &refusal,
        "Refused: upstream_error: The command failed. `sh` exited with status 4.",
    );
    assert!(refusal.ends_with("100000\\nno [redacted]") && refusal.len() < 2000, "{refusal}");
    assert_has(&client.call("missing", json!({})), "`no-such-program` was not found");
    assert_has(&client.call_answering("killed", json!({}), yes()), "The outcome is unknown");
}

#[test]
fn output_is_bounded_and_no_stream_blocks_another() {
    let tools = [
        ("endless", script("yes", "]")),
        ("all", script("head -c 300000 /dev/zero >&2; tee /dev/stderr", "], stdin: '{{ a }}'")),
        ("deaf", script("echo done", "], stdin: '{{ a }}'")),
        ("loud", writing(&script("head -c 3000000 /dev/zero && touch made", "]"))),
    ];
    let shop = shop("limits: { message_bytes: 1000000 }", &tools);
    let (mut client, long) = (client(&shop), "a".repeat(500_000));
    assert_starts(&client.call("endless", json!({})), "Refused: result_too_large");
    assert!(client.call("all", json!({ "a": long })) == long);
    assert_eq!(client.call("deaf", json!({ "a": long })), "done\n");
    assert_has(&client.call_answering("loud", json!({}), yes()), "The change itself was made");
    assert!(shop.home.path("made").exists());
}

/// Starts one process in its group and one outside it, which all ignore SIGTERM, and notes their ids.
const TREE: &str =
    "trap '' TERM; sleep 600 & a=$!; setsid sleep 600 & echo $$ $a $! >new; mv new ids";

fn tree_of(shop: &Shop) -> Vec<String> {
    let ids = eventually(|| fs::read_to_string(shop.home.path("ids")).ok());
    fs::remove_file(shop.home.path("ids")).unwrap();
    ids.split_whitespace().map(|id| format!("/proc/{id}")).collect()
}

fn is_gone(tree: &[String]) -> bool {
    !tree.iter().any(|process| Path::new(process).exists())
}

#[test]
fn no_process_outlives_its_call_or_the_server() {
    let waits = script(&format!("{TREE}; wait"), "]");
    let patient = shop("", &[("leaves", &script(TREE, "]")), ("waits", &waits)]);
    for signal in [None, Some(Signal::TERM), Some(Signal::KILL)] {
        let mut client = client(&patient);
        assert_has(&client.call("leaves", json!({})), "printed nothing");
        assert!(is_gone(&tree_of(&patient)));
        let id = client.send(CALL, call("waits", json!({})));
        let tree = tree_of(&patient);
        match signal {
            Some(signal) => client.process.signal(signal),
            None => client.cancel(&id),
        }
        eventually(|| is_gone(&tree).then_some(()));
    }
    let hasty =
        shop("limits: { call_seconds: 1 }", &[("waits", &waits), ("writes", &writing(&waits))]);
    let mut client = client(&hasty);
    assert_has(&client.call_answering("writes", json!({}), yes()), "The outcome is unknown");
    let mut tree = tree_of(&hasty);
    client.send(CALL, call("waits", json!({})));
    client.input = None;
    tree.extend(tree_of(&hasty));
    assert_eq!(client.process.exit_code(), Some(0));
    eventually(|| is_gone(&tree).then_some(()));
}

const REMOVE_MATCHES: &str = r#"
effect: destructive
input: { required: [word], properties: { word: { type: string } } }
preview:
  - name: found
    command:
      run: [grep, -rl, "--regexp={{ word }}"]
      folder: "{{ settings.folder }}"
      answer: lines
      only_reads: It only searches.
      refusals: { 1: closed }
confirm: "Remove {{ found | join(', ') }}?"
steps:
  - { name: gone, for_each: "{{ found }}", command: { run: [rm, "{{ item }}"], folder: "{{ settings.folder }}" } }"#;

#[test]
fn a_preview_runs_a_program_and_its_answer_is_no_option_either() {
    let shop = shop("", &[("remove", REMOVE_MATCHES)]);
    shop.home.write("files/-rf", "three");
    let mut client = client(&shop);
    assert_starts(&client.call("remove", json!({ "word": "none" })), "Refused: closed");
    assert_has(
        &client.call("remove", json!({ "word": "three" })),
        "`item` must not begin with `-`",
    );
    let remove = call("remove", json!({ "word": "-two" }));
    let asked = client.request(CALL, remove.clone());
    assert_has(&asked.to_string(), "Remove inner/a.txt?");
    shop.home.write("files/b.txt", "-two");
    assert_starts(text(&client.request(CALL, retry(remove, &asked, yes()))), "Needs confirmation:");
    assert_has(&client.call_answering("remove", json!({ "word": "-two" }), yes()), "for 2 items");
    assert!(!shop.home.path("files/b.txt").exists());
}

#[test]
fn the_build_and_lint_refuse_what_would_let_a_caller_choose_code() {
    const CODE: &str = "would run a caller's value as code";
    let cases = [
        ("run: []", "does not begin with a program"),
        ("run: [git status]", "no shell splits"),
        ("run: ['bin/{{ a }}']", "the program may depend on settings only"),
        ("run: [grep, -e, '{{ a }}', file]", "`-e` would take the next"),
        ("run: [echo, '{{ settings.key }}']", "is a secret setting"),
        ("run: [ls], env: { LD_PRELOAD: '{{ a }}' }", "`LD_PRELOAD` may depend on settings only"),
        ("run: [ls], env: { Path: '{{ _args[a] }}' }", "`Path` may depend on settings only"),
        ("run: [ls], folder: '/{{ a }}'", "could lead this folder anywhere"),
        ("run: [ls], folder: '{{ settings.folder }}{{ a }}'", "could lead this folder anywhere"),
        ("run: [ls], refusals: { 0: closed }", "not the exit status of a failure"),
        ("run: [ls], refusals: { 1: shut }", "`shut` is not declared"),
        ("run: [/bin/bash, -o, pipefail, -ec, ['ls {{ a }}']]", CODE),
        ("run: [env, A=1, python3.12, [-c, '{{ a }}']]", CODE),
        ("run: [node, '--eval={{ a }}']", CODE),
        ("run: [perl, -e, '1', [-e, '{{ a }}']]", CODE),
        ("run: [awk, -F, ',', '/{{ a }}/']", CODE),
        ("run: [timeout, 5, '{{ a }}']", CODE),
        ("run: [sh], stdin: '{{ a }}'", CODE),
        ("run: [python, '-', x], stdin: '{{ a }}'", CODE),
        ("run: [sh, -c, 'cat \"$1\"', sh, '{{ a }}'], stdin: '{{ a }}'", ""),
        ("run: [python, tool.py, [-c, '{{ a }}']], stdin: '{{ a }}'", ""),
        ("run: [env, 'A={{ a }}', grep, '{{ a }}x'], env: { PATH: '{{ settings.folder }}' }", ""),
        ("run: [head, -n, '{{ a | default(3) }}', -q, ['{{ a }}'], -v, --, '{{ a }}']", ""),
    ];
    for (keys, expected) in cases {
        let tool =
            format!("input: {{ properties: {{ a: {{ type: string }} }} }}\ncommand: {{ {keys} }}");
        let printed = output(shop("", &[("act", tool)]).home.toolcharter(&["lint"])).1;
        assert_has(&printed, expected);
        let is_refused = ["script-fixed", "spec-format", "template-variables"]
            .map(|rule| printed.contains(rule));
        assert_eq!(is_refused.contains(&true), !expected.is_empty(), "{keys}: {printed}");
    }
    let unsure = REMOVE_MATCHES.replace("      only_reads: It only searches.\n", "");
    assert_has(&shop("", &[("remove", unsure)]).errors(), "a preview runs without a yes");
}
