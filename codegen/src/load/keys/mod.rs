//! The keys of the spec format. The loader checks against these tables, and the editor's schema
//! and the reference are generated from them, so the three cannot disagree.

mod command;
mod http;

use crate::source::Kind;
use command::COMMAND;
use http::{API, EXPECTED_REQUEST};
pub use http::{BINDING, STYLE};

pub struct Key {
    pub name: &'static str,
    pub form: Form,
    pub required: bool,
    pub meaning: &'static str,
}

#[derive(Clone, Copy)]
pub enum Form {
    Text,
    Flag,
    Count,
    /// Text, a number or a boolean.
    Scalar,
    Choice(&'static [&'static str]),
    Schema,
    Anything,
    Object(&'static [Key]),
    List(&'static Form),
    /// A map from names of the author's choice.
    Map(&'static Form),
    Either(&'static Form, &'static Form),
}

const fn key(name: &'static str, form: Form, meaning: &'static str) -> Key {
    Key { name, form, required: false, meaning }
}

const fn required(name: &'static str, form: Form, meaning: &'static str) -> Key {
    Key { name, form, required: true, meaning }
}

use Form::{Anything, Choice, Count, Either, Flag, List, Map, Object, Scalar, Schema, Text};
const TEXTS: Form = List(&Text);

pub fn of(kind: Kind) -> &'static [Key] {
    match kind {
        Kind::Server => SERVER,
        Kind::Type => TYPE,
        Kind::Tool => TOOL,
        Kind::Resource => RESOURCE,
        Kind::Prompt => PROMPT,
    }
}

const SERVER: &[Key] = &[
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
    key("env", Text, "Its variable; `SERVER_SETTING` by default."),
    key("secret", Flag, "It is never a flag, and never shown."),
    key("per_caller", Flag, "A secret that each caller of a hosted server has their own of."),
];

const DATABASE: &[Key] =
    &[required("url", Text, "`sqlite:PATH` or `postgres://...`, as a template over `settings`.")];

const SQL: Form = Either(&Text, &Object(STATEMENT));

const STATEMENT: &[Key] = &[
    required("statement", Text, "One statement, in which `:name` binds an argument."),
    key("with", Map(&Anything), "Further names to bind, each to an expression."),
    key("changes_at_most", Count, "A write that would change more rows is rolled back."),
    key("one_row", Text, "The answer is one row, and this is the problem code for none."),
    key(
        "only_reads",
        Text,
        "Among a writing tool's steps, a sentence on what it reads. It then runs read-only.",
    ),
];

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
        "Calls to the whole server; 1,000 by default, and 0 turns it off.",
    ),
    key("waiting_confirmations", Count, "Writes that wait for a yes; 1,000 by default."),
    key("http_sessions", Count, "Sessions of older HTTP clients; 10,000 by default."),
    key("tasks", Count, "One caller's tasks that run or are kept; 1,000 by default."),
    key("task_seconds", Count, "How long a task is kept after its end; 3,600 by default."),
    key("page_size", Count, "Entries on one page of a list; 500 by default."),
];

const TOOL_LIMITS: &[Key] = &[
    key("call_seconds", Count, "The time for one of its calls, in place of the server's."),
    key("calls_per_second", Count, "Its calls, which also count towards the server's limit."),
    key("result_bytes", Count, "The size of its result, in place of the server's."),
    key("result_tokens", Count, "Estimated tokens of its result, in place of the server's."),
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

const NAME: Key =
    required("name", Text, "The name that clients use: letters, digits, `_`, `-`, `.` and `/`.");
const USE_CASES: Key = key("use_cases", TEXTS, "The ids of its use cases.");
const PERMISSIONS: Key = key("permissions", TEXTS, "The ids of the permissions that it needs.");
const CODES: Key = key("refusals", TEXTS, "The problem codes that it may return.");

const ICONS: Key = key("icons", List(&Object(ICON)), "Pictures that a host may show for it.");
const META: Key = key("meta", Map(&Anything), "Published as the protocol's `_meta`.");

const ICON: &[Key] = &[
    required("src", Text, "An `https://` address, or a `data:image/` URI."),
    key("mime_type", Text, "Its media type, such as `image/png`."),
    key("mimeType", Text, "The same, as the protocol spells it."),
    key("sizes", TEXTS, "Each as `48x48`, or `any`."),
    key("theme", Choice(&["light", "dark"]), "The background that it is made for."),
];

const OUTPUT_FIT: Key = key(
    "output_fit",
    Choice(&["strict", "loose"]),
    "With `loose`, an API's answer is cut to the fields of `output` but need not fit it.",
);

const TYPE: &[Key] = &[
    required("name", Text, "What `$ref` calls it."),
    required("schema", Schema, "Its JSON Schema."),
];

const TOOL: &[Key] = &[
    NAME,
    key("title", Text, "An order, such as \"Pause deliveries\"."),
    key("description", Text, "What happens, such as \"Pauses ...\"."),
    USE_CASES,
    PERMISSIONS,
    required(
        "effect",
        Choice(&["read", "write", "destructive"]),
        "Anything but `read` waits for a person's yes.",
    ),
    key("side_effects", TEXTS, "Sentences, shown to the person and appended to the description."),
    key("idempotent", Flag, "A second, equal call changes nothing more."),
    key("open_world", Flag, "It reaches things outside a closed domain."),
    key(
        "confirm",
        Either(&Text, &Flag),
        "The question, as a template over the arguments and the preview. `false` needs an exception.",
    ),
    key(
        "input",
        Schema,
        "The arguments' JSON Schema. Its root is an object, closed unless it says otherwise.",
    ),
    key(
        "output",
        Schema,
        "The result's JSON Schema. Without it, a handler returns content blocks.",
    ),
    OUTPUT_FIT,
    key(
        "publish",
        Choice(&["portable", "verbatim"]),
        "Whether the schemas are rewritten for hosts; `portable` by default.",
    ),
    CODES,
    key("http", Object(BINDING), "The API call behind it, in place of a handler."),
    key("sql", SQL, "The statement behind it, in place of a handler: as text, or as a map."),
    key("command", Object(COMMAND), "The program behind it, in place of a handler."),
    key("steps", List(&Object(STEP)), "Several requests, statements or commands, in place of one."),
    key(
        "result",
        Anything,
        "The result, as templates over the steps or the `answer`; the last answer by default.",
    ),
    key(
        "preview",
        Either(&Flag, &List(&Object(STEP))),
        "Reads that are made before the person is asked; `true` for a handler's method.",
    ),
    key(
        "details",
        Map(&Scalar),
        "Further lines that the person sees, as templates over the preview.",
    ),
    key("limits", Object(TOOL_LIMITS), "Its own limits."),
    key(
        "task",
        Either(&Choice(&["required", "from_handler"]), &Flag),
        "It runs as a task for a client that offers the tasks extension.",
    ),
    key("app", Text, "The name of a `ui://` resource, which hosts with the Apps extension show."),
    ICONS,
    META,
    key("aliases", TEXTS, "Former names: callable, not listed."),
    key("examples", List(&Object(EXAMPLE)), "Calls for the manual, and for `test`."),
];

const STEP: &[Key] = &[
    required("name", Text, "What later templates call its answer."),
    key("http", Object(BINDING), "Its API call, which sends only what it spells out."),
    key("sql", SQL, "Its statement, in place of `http`."),
    key("command", Object(COMMAND), "Its program, in place of `http`."),
    key("when", Text, "An expression. The step is skipped where it is false."),
    key(
        "for_each",
        Anything,
        "An expression that gives a list. The step runs for each `item`, at most 1,000.",
    ),
    key("until", Text, "An expression. The read is repeated until it is true."),
    key("every_seconds", Scalar, "The pause between two such reads; 1 by default."),
];

const EXAMPLE: &[Key] = &[
    key("arguments", Map(&Anything), "The call's arguments."),
    key(
        "requests",
        List(&Object(EXPECTED_REQUEST)),
        "What the call must send, in order, with canned answers. It then never reaches the API.",
    ),
    key("expect", Object(EXPECT), "What must come back; by default, any success."),
];

const EXPECT: &[Key] = &[
    key("contains", Text, "Text that the result holds."),
    key("output", Anything, "A subset of the structured result."),
    key("refusal", Text, "A prefix or a problem code."),
];

const RESOURCE: &[Key] = &[
    NAME,
    key("title", Text, "The name that people see."),
    key("description", Text, "What it holds."),
    USE_CASES,
    PERMISSIONS,
    required("uri", Text, "Its URI, or a template with `{name}`, `{+path}` and a final `{?a,b}`."),
    key("variables", Map(&Object(VARIABLE)), "Each variable of the template."),
    key("mime_type", Text, "The media type of its content."),
    key("text", Text, "Its content; a template where the URI has variables."),
    key("file", Text, "A file within the spec folder that is built in as its content."),
    key("http", Object(BINDING), "The read that fetches its content."),
    key("sql", SQL, "The statement that reads its content."),
    key("command", Object(COMMAND), "The program that prints its content."),
    key("output", Schema, "The JSON Schema that a fetched content is cut to."),
    OUTPUT_FIT,
    key("list", Flag, "A handler lists the template's instances."),
    CODES,
    ICONS,
    META,
];

const DESCRIPTION: Key = key("description", Text, "What it is.");
const VALUES: Key = key("values", TEXTS, "Suggestions for completion.");
const COMPLETE: Key = key("complete", Flag, "A handler suggests values.");
const VARIABLE: &[Key] = &[DESCRIPTION, VALUES, COMPLETE];
const ARGUMENT: &[Key] =
    &[DESCRIPTION, key("required", Flag, "It must be given."), VALUES, COMPLETE];

const PROMPT: &[Key] = &[
    NAME,
    key("title", Text, "The name that people see."),
    key("description", Text, "What it asks for."),
    key("arguments", Map(&Object(ARGUMENT)), "Each argument by name."),
    key("messages", List(&Object(MESSAGE)), "Its messages, in place of a handler."),
    CODES,
    ICONS,
    META,
];

const MESSAGE: &[Key] = &[
    key("role", Choice(&["user", "assistant"]), "Who says it; `user` by default."),
    required("text", Text, "A template over the arguments."),
];
