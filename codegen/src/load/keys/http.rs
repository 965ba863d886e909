//! The keys of `api` and `http`.

use super::Form::{Anything, Choice, Count, Either, Flag, List, Map, Object, Scalar, Text};
use super::{Form, Key, TEXTS, key, required};

const SCALARS: Form = Map(&Scalar);

pub const API: &[Key] = &[
    required("base_url", Text, "The API's address, as a template over `settings`."),
    key("base_path", Text, "A path added to the address, unless it ends with it already."),
    key("headers", SCALARS, "Headers of every request, as templates over `settings`."),
    key("query", SCALARS, "Query parameters of every request, likewise."),
    key("credentials", Map(&Object(CREDENTIAL)), "By name, those that only some requests carry."),
    key("oauth", Object(OAUTH), "How the server gets a bearer token for the API."),
    key("files_from", Text, "The `path` setting within which a caller may name a file to send."),
    key(
        "refuse_when",
        List(&Object(REFUSAL_RULE)),
        "Which answers are failures, for every request.",
    ),
];

const CREDENTIAL: &[Key] = &[
    key(
        "default",
        Flag,
        "A request that lists no `credentials` carries it, and so does a handler's.",
    ),
    key("headers", SCALARS, "Its headers, as templates over `settings`."),
    key("query", SCALARS, "Its query parameters, likewise."),
    key("cookies", SCALARS, "Its cookies, likewise. They are sent as they are."),
];

const OAUTH: &[Key] = &[
    key(
        "authorize_url",
        Text,
        "Where a person allows access. Without it, the server uses client credentials.",
    ),
    required(
        "token_url",
        Text,
        "Where tokens are got. Both are templates over `settings`, and may be a path on the API's host.",
    ),
    key("scopes", TEXTS, "The scopes to ask for."),
    required(
        "client_id",
        Text,
        "A template over `settings`. While it has no value, OAuth is not used.",
    ),
    key("client_secret", Text, "Likewise. A public client has none."),
    key(
        "client_secret_in",
        Choice(&["header", "body"]),
        "Where the token endpoint takes it; in a `Basic` header by default.",
    ),
    key(
        "credential",
        Text,
        "Its name in a request's `credentials`; `oauth` by default. It takes the place of an entry with that name.",
    ),
];

const REFUSAL_RULE: &[Key] = &[
    required("if", Text, "An expression over `answer` and `status`."),
    required("code", Text, "The problem code."),
    key(
        "detail",
        Text,
        "What the caller is told beside the code's message, as a template over the same.",
    ),
];

const METHOD: Key = required(
    "method",
    Choice(&["GET", "HEAD", "QUERY", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]),
    "The HTTP method.",
);

pub const EXPECTED_REQUEST: &[Key] = &[
    METHOD,
    required("path", Text, "The path as it is sent, after the API's address."),
    key(
        "query",
        Map(&Either(&Scalar, &List(&Scalar))),
        "Parameters that it must have; `[]` for one that it must lack.",
    ),
    key("headers", Map(&Scalar), "Headers that it must have."),
    key("body", Anything, "A subset of its JSON or of its form's fields, or its whole text."),
    key("answer", Object(CANNED_ANSWER), "What the API says; 200 without a body by default."),
];

const CANNED_ANSWER: &[Key] = &[
    key("status", Count, "200 by default."),
    key("headers", Map(&Scalar), "Its headers."),
    key("body", Anything, "Text is sent as it is, and anything else as JSON."),
];

pub const BINDING: &[Key] = &[
    METHOD,
    key("only_reads", Text, "A sentence on why this POST changes nothing. It may then be a read."),
    key(
        "base_url",
        Text,
        "An address in place of the API's, as a template over `settings`; or a path in place of its path.",
    ),
    key(
        "credentials",
        TEXTS,
        "The names of the API's credentials that it carries, in place of the default ones.",
    ),
    required(
        "path",
        Text,
        "The path, with `{argument}` and `{settings.name}`. `{+argument}` may hold slashes.",
    ),
    key("query", Anything, "The query parameters."),
    key("headers", SCALARS, "Headers beside those of `api`."),
    key("cookies", SCALARS, "Cookies."),
    key("body", Anything, "A JSON body."),
    key("form", Anything, "A URL-encoded body."),
    key("multipart", Anything, "A body with a part for each field."),
    key("text", Text, "A body that is sent as it is."),
    key("file", Anything, "A file that is the whole body."),
    key("media_type", Text, "The body's media type, such as `application/merge-patch+json`."),
    key("body_optional", Flag, "No body is sent when none of its fields has a value."),
    key("styles", Object(STYLES), "How lists, objects and files are written."),
    key(
        "answer",
        Choice(&["status", "content"]),
        "What a tool without `output` gives; only the `status` by default.",
    ),
    key("refusals", Map(&Text), "The problem code for each status."),
    key(
        "refuse_when",
        List(&Object(REFUSAL_RULE)),
        "Which answers are failures, whatever their status.",
    ),
    key(
        "pages",
        Object(PAGES),
        "How to get the next page. The tool gains `cursor` and `next_cursor`.",
    ),
];

const STYLE_NAMES: &[&str] = &[
    "simple",
    "label",
    "matrix",
    "form",
    "cookie",
    "spaceDelimited",
    "pipeDelimited",
    "tabDelimited",
    "deepObject",
    "file",
];

const BY_NAME: Form = Map(&Either(&Choice(STYLE_NAMES), &Object(STYLE)));

const STYLES: &[Key] = &[
    key("path", BY_NAME, "The style of each variable of the path."),
    key("query", BY_NAME, "The style of each query parameter."),
    key("headers", BY_NAME, "The style of each header."),
    key("cookies", BY_NAME, "The style of each cookie."),
    key("form", BY_NAME, "The style of each field of `form`."),
    key("multipart", BY_NAME, "The style of each field of `multipart`."),
];

pub const STYLE: &[Key] = &[
    key("style", Choice(STYLE_NAMES), "As in OpenAPI; `simple` or `form` by default."),
    key(
        "explode",
        Flag,
        "Each item or field is a parameter of its own; by default for `form` and `cookie`.",
    ),
    key("allow_reserved", Flag, "Characters such as `/` and `:` are not percent-encoded."),
    key(
        "media_type",
        Text,
        "The value is written as a document of this type. For a `file`, its default type.",
    ),
];

const PAGES: &[Key] = &[
    key(
        "items",
        Text,
        "The list in the answer, such as `data.rows`; the answer itself by default.",
    ),
    required(
        "next",
        Either(&Choice(&["link"]), &Object(NEXT_PAGE)),
        "`link` for the Link header, or a map with the key below.",
    ),
];

const NEXT_PAGE: &[Key] = &[required(
    "query",
    SCALARS,
    "The query parameters of the next page, as expressions over `answer`.",
)];
