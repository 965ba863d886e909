//! From a call's arguments to the request that `http:` describes.

use super::encoding::{path_value, scalar};
use super::request::Prepared;
use crate::gate::Denial;
use crate::server::Core;
use serde_json::{Value, json};
use toolcharter_common::manifest::{Binding, Rest};
use toolcharter_common::schema::Problem;
use toolcharter_common::template::{Failed, Lookup, Scope, Template};
use toolcharter_common::uri_template::{Part, UriTemplate};

pub fn bind(
    core: &Core,
    binding: &Binding,
    arguments: &Value,
    writes: bool,
) -> Result<Prepared, Denial> {
    let mut request =
        Prepared::new(core, &binding.method, &path(core, binding, arguments)?, writes)?;
    let scope = Scope::new(arguments, &core.settings.all);
    let fill = |template: &Template| {
        scope.fill(template).map_err(|Failed(kind)| {
            Denial::Input(vec![Problem::new(
                "",
                format!("must suit the request's templates ({kind})"),
            )])
        })
    };
    let filled = |template: &Option<Template>| template.as_ref().map_or(Ok(None), fill);
    for (name, template) in &binding.headers {
        if let Some(value) = fill(template)? {
            let argument = template.reads().into_iter().find_map(Lookup::argument).unwrap_or(name);
            request.set_header(name, &value, argument)?;
        }
    }
    request.add_query(&filled(&binding.query)?.unwrap_or_default());
    if binding.form.is_some() {
        request.set_form(&filled(&binding.form)?.unwrap_or_default());
    }
    // An object whose fields are all absent is still an object.
    if let Some(body) = filled(&binding.body)?.or(binding
        .body
        .as_ref()
        .filter(|body| matches!(body, Template::Object(_)))
        .map(|_| json!({})))
    {
        request.set_json(&body);
    }
    let others = arguments
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(name, _)| !binding.placed.contains(name));
    let others: Value = others.map(|(name, value)| (name.clone(), value.clone())).collect();
    match binding.rest {
        Some(Rest::Query) => request.add_query(&others),
        Some(Rest::Body) => request.set_json(&others),
        None => {}
    }
    Ok(request)
}

fn path(core: &Core, binding: &Binding, arguments: &Value) -> Result<String, Denial> {
    let mut path = String::new();
    for part in UriTemplate::parse(&binding.path).unwrap_or_default().parts {
        match part {
            Part::Literal(text) => path.push_str(&text),
            Part::Variable { name, reserved } => {
                let value = name
                    .strip_prefix("settings.")
                    .map_or(&arguments[&name], |setting| &core.settings.all[setting]);
                path.push_str(&path_value(&name, &scalar(value), reserved)?);
            }
        }
    }
    Ok(path)
}
