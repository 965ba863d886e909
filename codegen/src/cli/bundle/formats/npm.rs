//! npm packages: a launcher, with one optional dependency for each platform. npm installs the one
//! whose `os` and `cpu` fit, so no script has to run.

use super::{Format, Made, Package};
use crate::cli::bundle::executable::{Executable, Processor, System};
use crate::cli::bundle::pack::{self, Entry};
use crate::cli::bundle::product::Product;
use crate::cli::bundle::{pretty, without_nulls};
use serde_json::{Map, Value, json};
use std::path::Path;

const LAUNCHER: &str = include_str!("../../../../templates/launcher.cjs");

pub fn make(product: &Product, executables: &[Executable], out: &Path) -> Made<Vec<Package>> {
    let mut packages = Vec::new();
    for executable in executables {
        packages.push(for_platform(product, executable)?);
    }
    let is_made = |name: &String| {
        let file = file_name(name, product);
        packages.iter().any(|package| package.file == file) || out.join(file).is_file()
    };
    let platforms =
        [System::Linux, System::MacOs, System::Windows].into_iter().flat_map(|system| {
            [Processor::X64, Processor::Arm64].map(|processor| name_for(product, system, processor))
        });
    let platforms = platforms.filter(is_made).collect();
    packages.push(launcher(product, platforms)?);
    Ok(packages)
}

fn cpu(processor: Processor) -> &'static str {
    match processor {
        Processor::X64 => "x64",
        Processor::Arm64 => "arm64",
    }
}

/// The launcher puts the same name together from `process.platform` and `process.arch`.
fn name_for(product: &Product, system: System, processor: Processor) -> String {
    format!("{}-{}-{}", product.npm_name, system.name(), cpu(processor))
}

/// As `npm pack` names it.
fn file_name(name: &str, product: &Product) -> String {
    format!("{}-{}.tgz", name.trim_start_matches('@').replace('/', "-"), product.version)
}

fn for_platform(product: &Product, executable: &Executable) -> Made<Package> {
    let (system, processor) = (executable.system, executable.processor()?);
    let links = &executable.links;
    let libc =
        links.loader.as_ref().map(|_| [if links.glibc.is_some() { "glibc" } else { "musl" }]);
    let fields = json!({
        "description": format!("The {} binary of {}", executable.label(), product.npm_name),
        "os": [system.name()],
        "cpu": [cpu(processor)],
        "libc": libc,
        // Yarn would otherwise leave the binary inside a zip.
        "preferUnplugged": true,
    });
    let entries = product.program(executable, "package/bin", &product.name);
    package(product, &name_for(product, system, processor), fields, entries)
}

fn launcher(product: &Product, platforms: Vec<String>) -> Made<Package> {
    let platforms: Map<_, _> =
        platforms.into_iter().map(|name| (name, json!(product.version))).collect();
    let fields = json!({
        "description": product.description,
        "keywords": product.keywords,
        "mcpName": product.registry_name(),
        "bin": { &product.name: "launcher.cjs" },
        "optionalDependencies": platforms,
        "engines": { "node": ">=18" },
    });
    let entries = vec![
        Entry::text("package/launcher.cjs", LAUNCHER).executable(),
        Entry::text("package/README.md", &product.readme),
    ];
    package(product, &product.npm_name, fields, entries)
}

fn package<'a>(
    product: &'a Product,
    name: &str,
    mut fields: Value,
    mut entries: Vec<Entry<'a>>,
) -> Made<Package> {
    fields["name"] = json!(name);
    fields["version"] = json!(product.version);
    fields["author"] = json!(product.author);
    fields["license"] = json!(product.license);
    fields["repository"] =
        json!(product.repository.as_ref().map(|url| json!({ "type": "git", "url": url })));
    entries.insert(0, Entry::text("package/package.json", pretty(&without_nulls(fields))));
    entries.extend(product.licenses("package"));
    Ok(Package::new(Format::Npm, file_name(name, product), pack::gzip(&pack::tar(&entries)?)?))
}
