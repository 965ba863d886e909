//! Patterns mean what they mean in JavaScript. The ignored test asks node, and runs in CI.

use fastrand::Rng;
use serde_json::{Value, json};
use std::io::Write;
use std::process::{Command, Stdio};
use toolcharter_common::schema::{Pattern, Schemas};

fn matcher(source: &str) -> impl Fn(&str) -> bool + use<> {
    let [whole, plain] = [Schemas::default(), Schemas::with_plain_patterns()].map(|mut schemas| {
        let id = schemas.add(&json!({"pattern": source}), &|_| None).root;
        move |text: &str| schemas.accepts(id, &json!(text))
    });
    let is_plain = Pattern::is_plain(source);
    move |text| {
        let matches = whole(text);
        assert_eq!(plain(text), matches && is_plain, "the two engines differ on {text:?}");
        matches
    }
}

fn assert_tells_apart(cases: &[(&str, &str, &str)]) {
    for (source, good, bad) in cases {
        assert_eq!(Pattern::check(source), Ok(()), "{source}");
        let matches = matcher(source);
        assert!(matches(good) && !matches(bad), "{source}");
    }
}

#[test]
fn patterns_read_as_in_javascript() {
    assert_tells_apart(&[
        (r"^\d+$", "42", "४२"),
        (r"^[\w-.]+$", "a-b.c", "é"),
        (r"^\p{L}+$", "é", "1"),
        (r"^(?!x)[^]\/[[]$", "\n/[", "x/["),
        (r"^a$", "a", "a\n"),
        (r"^[+--]+$", "+,-", "."),
        (r"^[a-z&&~~]+$", "a&~", "A"),
        (r"^.{0,10000}$", &"é".repeat(10_000), &"é".repeat(10_001)),
        (r"^[\p{L}\p{N}]{1,262144}$", "é1", ""),
        (r"^a{1,2147483647}$", "aa", ""),
        (r"^\uD83D\uDE00$", "😀", "😁"),
        (r"^[\u0020-\uD7FF\uD800\uDC00-\uDBFF\uDFFF]+$", "a😀", "\u{e000}"),
        (r"\bcat\b", "écaté", "cats"),
        (r"^\s$", "\u{feff}", "\u{85}"),
        (r"(?<=^a+)b", "aab", "cab"),
        (r#"^(?<q>")?a\k<q>$"#, "a", "\"a"),
        (r"^\101{x}]\q$", "A{x}]q", "A"),
    ]);
}

#[test]
fn the_syntax_of_other_dialects_keeps_its_meaning() {
    assert_tells_apart(&[
        (r"(?i)^abc$", "ABC", "ABD"),
        (r"\Aa\z", "a", "Aaz"),
        (r"^(?P<n>a)(?P=n)$", "aa", "a"),
        (r"^\pL\p{Greek}\p{Alnum}$", "aλ1", "aa1"),
        (r"^\h\x{e9}\e$", "fé\x1b", "hée"),
        (r"^a{,2}$", "aa", "a{,2}"),
        (r"^a++(?>b|bc)\Z", "aab\n", "aabc"),
    ]);
}

#[test]
fn a_pattern_is_respelled_for_the_u_flag_only_where_it_must_be() {
    let cases = [
        (r"^[\w.-]+\/\p{L}{2,}$", Some(r"^[\w.-]+\/\p{L}{2,}$")),
        (r"^[\w-.]+\_\-{id}$", Some(r"^[\w\-.]+_-\{id\}$")),
        (r"\A(?P<n>a)\z", Some("^(?<n>a)$")),
        ("(?i)a", None),
        (r"\p{Greek}", None),
    ];
    for (source, spelling) in cases {
        assert_eq!(Pattern::for_javascript(source).as_deref(), spelling);
    }
}

#[test]
fn a_broken_pattern_is_told_by_cause_and_place() {
    assert_eq!(Pattern::check("a[z-a]"), Err("a range is out of order, at character 5".into()));
    for broken in
        ["(a", "a)", "[a", "a\\", "*a", r"\p{Nothing}", "(a{9999}){9999}", &"(".repeat(99_999)]
    {
        assert!(Pattern::check(broken).is_err(), "{broken}");
    }
}

#[test]
fn no_text_takes_quadratic_time() {
    let long = "a".repeat(200_000);
    for source in ["^(a+)+$", r"(?=.*\d)a", r"(?<=\d.*)a", r"\b(a|aa)+b", r"^(a+)+\1$"] {
        assert!(!matcher(source)(&format!("{long}!")), "{source}");
    }
    assert!(matcher(r"^(?:(?!.*--).)*$")(&long));
}

/// Gives null for a pattern that node refuses, and otherwise its verdicts with and without respelling.
const ORACLE: &str = r#"
const { cases, texts } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const verdicts = (source, flags) => {
  try { var regex = new RegExp(source, flags + "y") } catch { return null }
  // Left to itself, V8 also tries to start within a surrogate pair, which the standard does not.
  const starts = (text) => [...text].reduce((all, c) => [...all, all.at(-1) + c.length], [0]);
  return texts.map((text) => starts(text).some((at) => ((regex.lastIndex = at), regex.test(text))));
};
console.log(JSON.stringify(cases.map(([source, spelling]) =>
  [verdicts(source, "u"), verdicts(source, ""), spelling === null ? null : verdicts(spelling, "u")])));
"#;

const ATOMS: &str = r"a a b b c 1 _ - , é 😀 . ^ $ \b \B \d \D \w \W \s \S \n \t \0 \cJ \c \x61 \u0062 \- \_
    \. \/ \, \q \8 \12 \141 \1 \2 \k<n> { } ] \uD83D\uDE00 \uD83D \u{1F600} \p{L} \P{Ll} \p{sc=Latin} \p{Zl}";
const MEMBERS: &str = r"a b c z 1 9 - - - -- + , . ^ [ && ~~ é 😀 \] \- \w \d \S \b \B \c1 \1 \^ \_ \p{L}
    \uD83D\uDE00 \uD7FF \uD800 \uDFFF \uFFFF";

fn pick<'a>(rng: &mut Rng, words: &'a str) -> &'a str {
    rng.choice(Vec::from_iter(words.split_whitespace())).unwrap()
}

fn random_pattern(rng: &mut Rng, depth: u32) -> String {
    let term = |rng: &mut Rng| {
        let atom = match rng.u8(..10) {
            0..2 => {
                let members: String = (0..rng.u8(..5)).map(|_| pick(rng, MEMBERS)).collect();
                format!("{}{members}]", pick(rng, "[ [ [^"))
            }
            2..5 if depth > 0 => {
                let opening = pick(rng, "( ( (?: (?: (?<n> (?= (?! (?<= (?<!");
                format!("{opening}{})", random_pattern(rng, depth - 1))
            }
            _ => pick(rng, ATOMS).into(),
        };
        let count = if rng.u8(..3) == 0 { pick(rng, "* + ? *? +? {2} {0,2} {1,} {0}") } else { "" };
        atom + count + if rng.u8(..8) == 0 { "|" } else { "" }
    };
    (0..rng.u8(1..4)).map(|_| term(rng)).collect()
}

#[test]
#[ignore = "needs node"]
fn random_patterns_match_as_in_node() {
    let mut rng = Rng::with_seed(262);
    let letters: Vec<char> =
        "aaaabbbc1_-,.+&q8{]\\ \n\u{1}\u{8}\u{85}\u{2028}éÉ😀".chars().collect();
    let mut texts: Vec<String> = letters.iter().map(char::to_string).collect();
    texts
        .extend((0..60).map(|_| (0..rng.u8(..6)).map(|_| rng.choice(&letters).unwrap()).collect()));
    let sources = (0..6000).map(|index| match (index % 2, random_pattern(&mut rng, 2)) {
        (0, source) => format!("^(?:{source})$"),
        (_, source) => source,
    });
    let cases: Vec<_> = sources.map(|it| (it.clone(), Pattern::for_javascript(&it))).collect();

    let mut node = Command::new("node");
    let mut node =
        node.args(["-e", ORACLE]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let question = json!({"cases": cases, "texts": texts}).to_string();
    node.stdin.take().unwrap().write_all(question.as_bytes()).unwrap();
    let answers: Vec<[Value; 3]> =
        serde_json::from_slice(&node.wait_with_output().unwrap().stdout).unwrap();

    let (mut compared, mut wrong) = (0, Vec::new());
    for ((source, spelling), [strict, lenient, respelled]) in cases.iter().zip(answers) {
        let is_beyond_us = source.contains("(?<=") || source.contains("(?<!");
        if is_beyond_us && Pattern::check(source).is_err_and(|why| why.contains("back-references"))
        {
            continue;
        }
        let matches = matcher(source);
        let ours: Value = texts.iter().map(|text| matches(text)).collect();
        // Without the flag, node reads UTF-16 units and knows no `\p` or `\u{}`.
        let is_narrow =
            |text: &str| !["😀", r"\uD", r"\u{", r"\p", r"\P"].iter().any(|it| text.contains(it));
        let agrees = |theirs: &Value, on: &dyn Fn(&str) -> bool| {
            texts.iter().enumerate().all(|(index, text)| !on(text) || theirs[index] == ours[index])
        };
        let is_right = match (&strict, &lenient) {
            (Value::Array(_), _) => strict == ours && spelling.as_ref() == Some(source),
            (_, Value::Array(_)) if is_narrow(source) => agrees(&lenient, &is_narrow),
            _ => true,
        };
        compared += usize::from(spelling.is_some());
        if !is_right || spelling.is_some() && respelled != ours {
            wrong.push(source.as_str());
        }
    }
    assert!(wrong.is_empty(), "{} differ:\n{}", wrong.len(), wrong.join("\n"));
    assert!(compared > cases.len() / 2, "{compared}");
}
