//! `api` and `http` as the manifest holds them.

use crate::jinja;
use crate::model::{Api, Binding, OAuth, Pages, RefusalRule, Rest};
use crate::schema_tree::View;
use crate::tree::{Node, Text};
use std::collections::BTreeMap;
use toolcharter_common::manifest::{self as data, BodyFormat, Parameters, Place, Style, Styles};
use toolcharter_common::schema::Types;
use toolcharter_common::template::{ANSWER, STATUS, Template};

fn template(node: Option<&Node>, locals: &[&str]) -> Option<Template> {
    node.map(|node| jinja::classify(node, locals))
}

fn parameters(node: Option<&Node>, locals: &[&str]) -> Parameters {
    let entries = node.into_iter().flat_map(Node::entries);
    entries.map(|(name, value)| (name.to_string(), jinja::classify(value, locals))).collect()
}

fn trimmed(text: &Option<Text>) -> Option<String> {
    text.as_ref().map(|text| text.trim().to_owned())
}

pub fn api(api: &Api) -> data::Api {
    let credentials = api.credentials.iter().map(|credential| {
        let data = data::Credential {
            is_default: credential.is_default,
            headers: parameters(credential.headers.as_ref(), &[]),
            query: template(credential.query.as_ref(), &[]),
            cookies: parameters(credential.cookies.as_ref(), &[]),
        };
        (credential.name.to_string(), data)
    });
    data::Api {
        base_url: jinja::as_text(&api.base_url, &[]),
        base_path: trimmed(&api.base_path),
        headers: parameters(api.headers.as_ref(), &[]),
        query: template(api.query.as_ref(), &[]),
        credentials: credentials.collect(),
        files_from: trimmed(&api.files_from),
        refuse_when: refusal_rules(&api.refuse_when, &[]),
        oauth: api.oauth.as_ref().map(oauth),
    }
}

fn oauth(oauth: &OAuth) -> data::OAuth {
    let template = |source: &Text| jinja::as_text(source, &[]);
    data::OAuth {
        credential: oauth.credential.clone(),
        authorize_url: oauth.authorize_url.as_ref().map(template),
        token_url: template(&oauth.token_url),
        scopes: oauth.scopes.iter().map(Text::to_string).collect(),
        client_id: template(&oauth.client_id),
        client_secret: oauth.client_secret.as_ref().map(template),
        sends_secret_in_body: oauth.sends_secret_in_body,
    }
}

fn refusal_rules(rules: &[RefusalRule], locals: &[&str]) -> Vec<data::RefusalRule> {
    let locals = [locals, &[ANSWER, STATUS]].concat();
    let rule = |rule: &RefusalRule| data::RefusalRule {
        condition: jinja::as_condition(&rule.condition, &locals),
        code: rule.code.to_string(),
        detail: rule.detail.as_ref().map(|detail| jinja::as_text(detail.trim(), &locals)),
    };
    rules.iter().map(rule).collect()
}

/// `input` is the schema of a tool's arguments. A resource has none.
pub fn binding(http: &Binding, input: Option<View>, locals: &[&str]) -> data::Binding {
    let rest = http.rest().filter(|_| input.is_none_or(|input| has_unplaced(input, http)));
    let mut styles: BTreeMap<Place, Styles> = BTreeMap::new();
    for (place, named) in &http.styles {
        styles.insert(
            *place,
            named.iter().map(|(name, style)| (name.to_string(), style.clone())).collect(),
        );
    }
    let mut part = |place| {
        let mut part = http.at(place)?.clone();
        if let Some(input) = input {
            declare_joined_lists(&mut part, input, locals, styles.entry(place).or_default());
        }
        Some(part)
    };
    let (query, headers, form) = (part(Place::Query), part(Place::Headers), part(Place::Form));
    styles.retain(|_, named| !named.is_empty());
    let body = match &http.body {
        Some((format, node)) => Some((*format, template(form.as_ref().or(Some(node)), locals))),
        None => (rest == Some(Rest::Body)).then_some((BodyFormat::Json, None)),
    };
    data::Binding {
        method: http.method.to_string(),
        base_url: http.base_url.as_ref().map(|url| jinja::as_text(url, &[])),
        credentials: http.credentials.as_ref().map(|all| all.iter().map(Text::to_string).collect()),
        path: http.path.to_string(),
        path_lookups: path_lookups(http, locals),
        query: template(query.as_ref(), locals),
        headers: parameters(headers.as_ref(), locals),
        cookies: parameters(http.cookies.as_ref(), locals),
        body: body.map(|(format, template)| data::Body {
            format,
            template,
            media_type: trimmed(&http.media_type),
            is_optional: http.is_body_optional,
        }),
        has_rest_in_query: rest == Some(Rest::Query),
        placed: http.placed.iter().cloned().collect(),
        styles,
        refusals: http.refusals.iter().map(|(status, code)| (*status, code.to_string())).collect(),
        refuse_when: refusal_rules(&http.refuse_when, locals),
        pages: http.pages.as_ref().map(pages),
        gives_content: http.gives_content.is_some(),
    }
}

/// `{hooks.0.id}` as the expression `hooks[0]["id"]`.
fn path_lookups(http: &Binding, locals: &[&str]) -> Parameters {
    let lookup = |variable: &str| {
        let mut steps = variable.split('.');
        let root = steps.next().filter(|root| locals.contains(root))?;
        let subscript = |field: &str| match field.parse::<u32>() {
            Ok(index) => format!("[{index}]"),
            Err(_) => format!("[\"{field}\"]"),
        };
        let source = format!("{{{{ {root}{} }}}}", steps.map(subscript).collect::<String>());
        Some((variable.to_owned(), jinja::classify(&source.into(), locals)))
    };
    http.template.variables().filter_map(lookup).collect()
}

fn has_unplaced(input: View, http: &Binding) -> bool {
    input.properties().iter().any(|(name, _)| !http.placed.contains(&***name))
        || input.find("additionalProperties").is_some_and(|rest| rest.as_bool() != Some(false))
        || input.find("patternProperties").is_some()
}

/// Turns each `{{ list | join(',') }}` into the list and a style. Joined first and encoded after,
/// a comma within an item could not be told from one between two.
fn declare_joined_lists(part: &mut Node, input: View, locals: &[&str], styles: &mut Styles) {
    let is_list = |argument: &str| {
        let is_it = |(name, schema): &(&Text, View)| {
            &***name == argument && schema.types() - Types::NULL == Types::ARRAY
        };
        !locals.contains(&argument) && input.properties().iter().any(is_it)
    };
    for (name, value) in part.entries_mut() {
        if let Some(joined) = value.as_str().and_then(jinja::joined_argument)
            && is_list(&joined.argument)
            && !styles.contains_key(&**name)
        {
            *value = joined.list.into();
            styles.insert(name.to_string(), Style::Joined(joined.separator));
        }
    }
}

fn pages(pages: &Pages) -> data::Pages {
    let next = match &pages.next_query {
        Some(query) => data::NextPage::Query(parameters(Some(query), &[ANSWER, STATUS])),
        None => data::NextPage::Link,
    };
    data::Pages { items: pages.items.clone(), next }
}
