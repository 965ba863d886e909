//! The text of a handler that is yet to be written.

use super::site::{RUNTIME, Site};
use crate::emit::rust::{Paths, ident, signature, syntax};
use crate::shapes::{Method, Shapes};
use quote::ToTokens;
use syn::Type;

/// What rustfmt allows by default, less the indentation within an `impl`.
const WIDTH: usize = 96;

impl Site {
    /// The shortest way to name the item `name` of `module`.
    fn path_to(&self, module: &[String], name: &str) -> Type {
        let imported = |last: Option<&str>| {
            let wanted = module.iter().map(String::as_str).chain(last);
            let mut imports =
                self.imports.iter().filter(|import| !matches!(&*import.name, "_" | ""));
            imports.find(|import| import.path.iter().eq(wanted.clone())).map(|import| &*import.name)
        };
        let steps: Vec<&str> = match (imported(Some(name)), imported(Some("*")), imported(None)) {
            (Some(alias), ..) => vec![alias],
            (_, Some(_), _) => vec![name],
            (.., Some(module)) => vec![module, name],
            _ => module.iter().map(String::as_str).chain([name]).collect(),
        };
        // Each step came from the author's parsed source or from the mapper.
        syntax::path(&steps, None)
    }
}

impl Paths for Site {
    fn runtime(&self, name: &str) -> Type {
        self.path_to(&[RUNTIME.into()], name)
    }

    fn generated(&self, name: &str) -> Type {
        self.path_to(&self.module, name)
    }
}

/// The types of a signature hold no keyword, so only a comma needs a space.
fn spelled(ty: &Type) -> String {
    ty.to_token_stream().to_string().replace(' ', "").replace(',', ", ")
}

pub fn stub(shapes: &Shapes, method: &Method, site: &Site) -> String {
    let (parameters, result) = signature(shapes, method, site);
    let parameters = parameters.iter().map(|(name, ty)| format!("_{name}: {}", spelled(ty)));
    let parameters: Vec<_> = std::iter::once("&self".to_owned()).chain(parameters).collect();
    let result =
        format!("{}{}", if site.hides_result { "std::result::" } else { "" }, spelled(&result));
    let head = |parameters: String| {
        format!("async fn {}({parameters}) -> {result} {{", ident(&method.name))
    };
    let head = Some(head(parameters.join(", ")))
        .filter(|line| line.len() <= WIDTH)
        .unwrap_or_else(|| head(format!("\n    {},\n", parameters.join(",\n    "))));
    format!("{head}\n    Err({}::not_implemented())\n}}", spelled(&site.runtime("Refusal")))
}
