//! The settings, and the functions that start a server.

use super::tokens::{doc, ident};
use crate::model::Spec;
use crate::shapes::names::{Case, distinct};
use proc_macro2::TokenStream;
use quote::quote;
use toolcharter_common::manifest::{Setting, SettingKind};

pub fn items(spec: &Spec, engines: &TokenStream) -> Vec<TokenStream> {
    // A handler gets a `per_caller` one from its call, so that it cannot keep one for everybody.
    let settings = spec.server.settings.iter().map(|(_, setting)| setting);
    let settings: Vec<&Setting> = settings.filter(|setting| !setting.per_caller).collect();
    let names =
        distinct(&settings.iter().map(|setting| &*setting.name).collect::<Vec<_>>(), Case::Snake);
    let fields = settings.iter().zip(&names).map(|(setting, name)| field(setting, name));
    vec![
        quote! {
            /// The server's settings, from its flags and the environment.
            #[derive(Clone, Debug, rt::Deserialize)]
            #[serde(crate = "rt::serde")]
            #[non_exhaustive]
            pub struct Settings { #(#fields),* }
        },
        quote! {
            /// Runs the server's command line. `start` makes the handlers, once they are needed.
            pub fn run<H: Handlers>(
                start: impl AsyncFnOnce(Settings) -> Result<H, rt::StartError>,
            ) -> std::process::ExitCode {
                builder().run(start)
            }
        },
        quote! {
            /// Like `run`, for a `main` that is in a tokio runtime already.
            pub async fn run_async<H: Handlers>(
                start: impl AsyncFnOnce(Settings) -> Result<H, rt::StartError>,
            ) -> std::process::ExitCode {
                builder().run_async(start).await
            }
        },
        quote! {
            /// Sets up a server in code: for tests, or to mount it in another program.
            pub fn builder<H: Handlers>() -> rt::Builder<Settings, H> {
                rt::support::builder(
                    manifest::JSON,
                    env!("CARGO_PKG_VERSION"),
                    #engines,
                    |handlers| Box::new(Dispatcher(handlers)),
                )
            }
        },
        quote! {
            /// A module of its own is compiled on its own, so that new prose rebuilds no code.
            mod manifest {
                pub static JSON: &str = include_str!("manifest.json");
            }
        },
    ]
}

fn field(setting: &Setting, name: &str) -> TokenStream {
    let ty = match setting.kind {
        _ if setting.secret => quote!(rt::Secret),
        SettingKind::String => quote!(String),
        SettingKind::Integer => quote!(i64),
        SettingKind::Boolean => quote!(bool),
        SettingKind::Path => quote!(std::path::PathBuf),
    };
    let ty = if setting.optional && setting.default.is_none() { quote!(Option<#ty>) } else { ty };
    let wire = &setting.name;
    let rename = (name != wire).then(|| quote!(#[serde(rename = #wire)]));
    let (docs, name) = (doc(Some(&setting.description)), ident(name));
    quote! { #docs #rename pub #name: #ty }
}
