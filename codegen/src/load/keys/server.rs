//! The keys of `server.yaml`.

use super::Form::{Choice, Count, Either, Flag, List, Map, Object, Scalar, Text};
use super::http::API;
use super::{ICONS, Key, TEXTS, key, required};

pub const SERVER: &[Key] = &[
    required("spec_version", Count, "The version of this format: `1`."),
    required("name", Text, "The server's name: letters, digits, `-`, `_` and `.`."),
    key(
        "version",
        Text,
        "The version of a server that has no crate, such as `1.2.0`. A crate's own comes first.",
    ),
    key(
        "license",
        Text,
        "The licence of a server that has no crate, as an SPDX expression such as `MIT`.",
    ),
    key("title", Text, "The name that people see."),
    key("description", Text, "What the server does."),
    ICONS,
    key("audience", Text, "Whom the server is for."),
    key("instructions", Text, "Text added to the generated instructions."),
    key(
        "transports",
        List(&Choice(&["stdio", "http", "sse"])),
        "The transports that it can serve; `stdio` by default.",
    ),
    key("distribution", Object(DISTRIBUTION), "How a user gets and updates the server."),
    key("use_cases", Map(&Text), "Each use case's id and one sentence."),
    key("permissions", Map(&Text), "Each permission's id and one sentence."),
    key("refusals", Object(REFUSALS), "The problem codes, and the prefixes."),
    key(
        "settings",
        Map(&Object(SETTING)),
        "Each setting by name. `api_url` is the flag `--api-url`, and a variable.",
    ),
    key("api", Object(API), "The HTTP API behind the server."),
    key("database", Object(DATABASE), "The database behind the server."),
    key("limits", Object(LIMITS), "Overrides for the limits."),
    key(
        "formats",
        Choice(&["check"]),
        "Arguments must fit their `format`, such as `date` or `uuid`.",
    ),
    key("rust", Object(RUST), "The Rust types that handlers get."),
    key("lint", Object(LINT), "What lint holds the server to."),
    EXCEPTIONS,
];

const EXCEPTIONS: Key =
    key("exceptions", List(&Object(EXCEPTION)), "The findings of lint that are accepted for now.");

#[cfg(feature = "cli")]
pub const EXCEPTIONS_FILE: &[Key] =
    &[key("spec_version", Count, "The version of this format: `1`."), EXCEPTIONS];

const DISTRIBUTION: &[Key] = &[
    key("install", Text, "The command or steps that install the server."),
    key("update", Text, "The command or steps that update it."),
    key("npm", Text, "Its package on npm. The manual then says how to run it with `npx`."),
    key("pypi", Text, "Its package on PyPI. The manual then says how to run it with `uvx`."),
    key("image", Text, "Its container image, such as `ghcr.io/OWNER/NAME`, without a tag."),
    key("registry_name", Text, "Its name in the MCP registry, such as `io.github.OWNER/NAME`."),
    key(
        "bundle_url",
        Text,
        "Where bundles and archives are downloaded; `{version}` and `{file}` are filled in.",
    ),
];

const REFUSALS: &[Key] = &[
    key(
        "codes",
        Map(&Either(&Text, &Object(CODE))),
        "Each problem code and its message: as text, or as a map with the keys below.",
    ),
    key(
        "prefixes",
        Object(PREFIXES),
        "Replacements for the three prefixes. They need an exception.",
    ),
];

const CODE: &[Key] = &[
    required("message", Text, "What the caller is told."),
    key("not_found", Flag, "On a resource, answer with the protocol's \"not found\" error."),
];

const PREFIXES: &[Key] = &[
    key("input", Text, "Replaces `Needs:`."),
    key("confirmation", Text, "Replaces `Needs confirmation:`."),
    key("server", Text, "Replaces `Refused:`."),
];

const SETTING: &[Key] = &[
    key("description", Text, "What the setting is."),
    key("type", Choice(&["string", "integer", "boolean", "path"]), "`string` by default."),
    key("default", Scalar, "Its value when none is given. Without one, the setting is required."),
    key("optional", Flag, "The server starts without a value."),
    key(
        "env",
        Text,
        "Its variable; by default the server's name and its own, as in `MY_SERVER_API_URL`.",
    ),
    key("secret", Flag, "It is never a flag, and never shown."),
    key("per_caller", Flag, "A secret that each caller of a hosted server has their own of."),
];

const DATABASE: &[Key] =
    &[required("url", Text, "`sqlite:PATH` or `postgres://...`, as a template over `settings`.")];

const LIMITS: &[Key] = &[
    key(
        "message_bytes",
        Count,
        "The size of a message, and of an API's answer; 16 MiB by default.",
    ),
    key("result_bytes", Count, "The size of a result; 4 MiB by default."),
    key(
        "result_tokens",
        Count,
        "Estimated tokens of a reading tool's result, past which it is cut; off by default.",
    ),
    key(
        "calls_in_flight",
        Count,
        "Unanswered calls of one connection or session, or of one HTTP caller without a session; 256 by default.",
    ),
    key(
        "call_seconds",
        Count,
        "The time for a call, without the wait for the person; 120 by default.",
    ),
    key(
        "calls_per_second",
        Count,
        "Calls of each named caller, and of all others together; 1,000 by default, and 0 turns it off.",
    ),
    key("waiting_confirmations", Count, "Writes that wait for a yes; 1,000 by default."),
    key("http_sessions", Count, "Sessions of older HTTP clients; 10,000 by default."),
    key("tasks", Count, "One caller's tasks that run or are kept; 1,000 by default."),
    key("task_kept_seconds", Count, "How long a task is kept after its end; 3,600 by default."),
    key("page_size", Count, "Entries on one page of a list; 500 by default."),
];

const RUST: &[Key] = &[
    key("formats", Map(&Text), "A format's Rust type, as in `{ date: jiff::civil::Date }`."),
    key(
        "derive",
        TEXTS,
        "Further derives for the generated types, such as `schemars::JsonSchema`.",
    ),
    key(
        "types",
        Map(&Text),
        "Your own serde type for a shared type, as in `{ Incident: crate::Row }`.",
    ),
];

const LINT: &[Key] = &[
    key(
        "hosts",
        List(&Choice(&crate::model::host_limits::NAMES)),
        "The hosts whose limits apply; all by default.",
    ),
    key("token_budget", Count, "Estimated tokens for the whole list of tools; 20,000 by default."),
    key("tool_token_budget", Count, "Estimated tokens for one tool; 2,000 by default."),
];

const EXCEPTION: &[Key] = &[
    required("rule", Text, "The rule that is waived."),
    key("subject", Text, "The name of the definition; without it, every one."),
    key("subjects", TEXTS, "The names of several definitions, in place of `subject`."),
    required("reason", Text, "Why. The manual lists it."),
    required("review_by", Text, "A date, as `YYYY-MM-DD`, after which `lint` fails."),
];
