//! The keys of the spec format. The loader checks against these tables, and the editor's schema
//! and the reference are generated from them, so the three cannot disagree.

mod command;
mod http;
mod server;

use crate::source::Kind;
use command::COMMAND;
use http::EXPECTED_REQUEST;
pub use http::{BINDING, STYLE};
#[cfg(feature = "cli")]
pub use server::EXCEPTIONS_FILE;
use server::SERVER;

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

const TOOL_LIMITS: &[Key] = &[
    key("call_seconds", Count, "The time for one of its calls, in place of the server's."),
    key("calls_per_second", Count, "Its calls, which also count towards the server's limit."),
    key("result_bytes", Count, "The size of its result, in place of the server's."),
    key("result_tokens", Count, "Estimated tokens of its result, in place of the server's."),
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
