//! Reads the key `rust`. Its texts become code, so each must be a path and nothing else.

use crate::finding::Findings;
use crate::model::Spec;
use crate::model::rust::{RustOptions, RustPath, SERDE_DERIVES, STD_DERIVES};
use crate::tree::{Node, Text};
use syn::{GenericArgument, PathArguments, Type};
use toolcharter_common::text::excerpt;

/// This also bounds how deep the parser descends.
const LONGEST_PATH: usize = 200;

/// The types that the generated module can name without a path.
const IN_SCOPE: &str = "String Vec Box Option bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize str";

pub fn read(node: &Node, findings: &mut Findings) -> RustOptions {
    let mut types_at = |key| {
        let entries = node.entries_at(key).iter();
        entries.filter_map(|(name, ty)| Some((name.clone(), ty_at(ty, findings)?))).collect()
    };
    let (formats, types) = (types_at("formats"), types_at("types"));
    let derives = node.items_at("derive").iter().filter_map(|each| derive_at(each, findings));
    RustOptions { formats, types, derives: derives.collect() }
}

/// Checks that `rust.types` names shared types.
pub fn check_names(spec: &Spec, findings: &mut Findings) {
    findings.subject = Some(spec.server.name.value.clone());
    for (name, _) in &spec.server.rust.types {
        // The type may be in a file that could not be read.
        if spec.types.get(name).is_none() && findings.unreadable.is_empty() {
            findings
                .malformed(name.span, format!("there is no shared type `{}`", excerpt(name, 80)))
                .help("define its schema under `types/`, which the server holds your type to")
                .suggest(name, spec.types.iter().map(|(known, _)| &**known));
        }
    }
}

fn ty_at(node: &Node, findings: &mut Findings) -> Option<RustPath> {
    let text = node.as_text()?;
    let path = path_at(&text, "a type", "jiff::civil::Date", findings)?;
    let Some(name) = out_of_scope(&path) else { return Some(path) };
    findings
        .malformed(text.span, format!("the generated module cannot see `{name}`"))
        .help(format!("write its whole path, as in `crate::{name}`"));
    None
}

fn out_of_scope(path: &RustPath) -> Option<&str> {
    match &path.steps[..] {
        [name] if !IN_SCOPE.split(' ').any(|known| known == name) => Some(name),
        _ => path.arguments.iter().find_map(out_of_scope),
    }
}

fn derive_at(node: &Node, findings: &mut Findings) -> Option<RustPath> {
    let text = node.as_text()?;
    let path = path_at(&text, "a derive", "schemars::JsonSchema", findings)?;
    let name = path.name();
    if !path.arguments.is_empty() {
        findings
            .malformed(text.span, "a derive takes no generic arguments")
            .help(format!("write `{}`", path.steps.join("::")));
    } else if path.steps.len() == 1
        && !STD_DERIVES.contains(&name)
        && !SERDE_DERIVES.contains(&name)
    {
        findings
            .malformed(text.span, format!("the generated module cannot see `{name}`"))
            .help("write its whole path, as in `schemars::JsonSchema`")
            .suggest(name, STD_DERIVES);
    } else {
        return Some(path);
    }
    None
}

fn path_at(text: &Text, what: &str, example: &str, findings: &mut Findings) -> Option<RustPath> {
    let path = parse(text);
    if path.is_none() {
        findings
            .malformed(text.span, format!("`{}` is not the path of {what}", excerpt(text, 80)))
            .help(format!("write names with `::` between them, as in `{example}`"));
    }
    path
}

fn parse(text: &str) -> Option<RustPath> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_:<>, #".contains(c);
    if text.len() > LONGEST_PATH || !text.chars().all(is_allowed) {
        return None;
    }
    plain_path(&syn::parse_str(text).ok()?)
}

/// `ty`, if it is only a path whose generic arguments are such paths too.
fn plain_path(ty: &Type) -> Option<RustPath> {
    let Type::Path(syn::TypePath { qself: None, path, .. }) = ty else { return None };
    let steps: Vec<_> = path.segments.iter().map(|step| step.ident.to_string()).collect();
    let mut from_last = path.segments.iter().rev().map(|step| &step.arguments);
    let argument = |argument: &GenericArgument| match argument {
        GenericArgument::Type(ty) => plain_path(ty),
        _ => None,
    };
    let arguments = match from_last.next()? {
        PathArguments::None => Vec::new(),
        PathArguments::AngleBracketed(list) => {
            list.args.iter().map(argument).collect::<Option<_>>()?
        }
        _ => return None,
    };
    // `self` would be the generated module, and not the author's.
    let names_itself = steps.iter().any(|step| step == "self" || step == "Self");
    (from_last.all(PathArguments::is_none) && !names_itself)
        .then_some(RustPath { steps, arguments })
}
