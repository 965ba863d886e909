//! A Python wheel that holds no Python: the executable is installed as a script.

use super::{Format, Made, Package};
use crate::cli::bundle::executable::{Executable, Links, Processor, System};
use crate::cli::bundle::pack::{self, Entry};
use crate::cli::bundle::product::Product;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};
use toolcharter_common::text::unwrapped;

/// The libraries that every Linux has, by PEP 599, of those that a Rust program is likely to link.
const ON_EVERY_LINUX: [&str; 11] = [
    "ld-linux-",
    "libc.",
    "libdl.",
    "libgcc_s.",
    "libm.",
    "libpthread.",
    "libresolv.",
    "librt.",
    "libstdc++.",
    "libutil.",
    "libz.",
];

pub fn make(product: &Product, executable: &Executable) -> Made<Package> {
    let version = python_version(&product.version)?;
    let words = product.pypi_name.split(['-', '_', '.']).filter(|word| !word.is_empty());
    let stem = format!("{}-{version}", words.collect::<Vec<_>>().join("_").to_lowercase());
    let (info, platforms) = (format!("{stem}.dist-info"), platform_tags(executable)?);

    // `uvx NAME` runs the script that is named like the package.
    let mut entries =
        product.program(executable, &format!("{stem}.data/scripts"), &product.pypi_name);
    let tags: String = platforms.iter().map(|tag| format!("Tag: py3-none-{tag}\n")).collect();
    let wheel =
        format!("Wheel-Version: 1.0\nGenerator: toolcharter\nRoot-Is-Purelib: false\n{tags}");
    entries.extend(product.licenses(&format!("{info}/licenses")));
    entries.push(Entry::text(format!("{info}/METADATA"), metadata(product, &version)));
    entries.push(Entry::text(format!("{info}/WHEEL"), wheel));
    let record: String = entries.iter().map(record_line).collect();
    entries.push(Entry::text(format!("{info}/RECORD"), format!("{record}{info}/RECORD,,\n")));

    let file = format!("{stem}-py3-none-{}.whl", platforms.join("."));
    let warning = unusual_library(&executable.links).map(|library| {
        format!("PyPI will not take {file}: it needs {library}, which not every Linux has; link that statically")
    });
    Ok(Package { warning, ..Package::new(Format::Wheel, file, pack::zip(&entries)?) })
}

fn record_line(entry: &Entry) -> String {
    let digest = URL_SAFE_NO_PAD.encode(Sha256::digest(&entry.bytes));
    format!("{},sha256={digest},{}\n", entry.path, entry.bytes.len())
}

fn metadata(product: &Product, version: &str) -> String {
    let keywords = Some(product.keywords.join(",")).filter(|keywords| !keywords.is_empty());
    let repository = product.repository.as_ref().map(|url| format!("Repository, {url}"));
    let fields = [
        ("Metadata-Version", Some("2.1")),
        ("Name", Some(&product.pypi_name)),
        ("Version", Some(version)),
        // PyPI takes 512 characters.
        ("Summary", Some(&product.description.chars().take(512).collect::<String>())),
        ("Author", product.author.as_deref()),
        ("License", product.license.as_deref()),
        ("Keywords", keywords.as_deref()),
        ("Project-URL", repository.as_deref()),
        ("Description-Content-Type", Some("text/markdown")),
    ];
    let line = |(name, value): (_, Option<&str>)| Some(format!("{name}: {}\n", unwrapped(value?)));
    let headers: String = fields.into_iter().filter_map(line).collect();
    let mark = product.registry_name().map(|name| format!("\n<!-- mcp-name: {name} -->\n"));
    format!("{headers}\n{}{}", product.readme, mark.unwrap_or_default())
}

fn unusual_library(links: &Links) -> Option<&String> {
    let is_usual = |name: &&String| ON_EVERY_LINUX.iter().any(|usual| name.starts_with(usual));
    links.libraries.iter().find(|name| !is_usual(name))
}

/// What pip and uv choose a wheel by. They claim no more than the executable's header allows.
fn platform_tags(executable: &Executable) -> Result<Vec<String>, String> {
    let (links, name) = (&executable.links, &executable.processor_name);
    let manylinux = |minor: u32| format!("manylinux_2_{}_{name}", minor.max(17));
    let macos = |oldest, name| {
        let (major, minor) = executable.oldest_macos.unwrap_or(oldest).max(oldest);
        // From macOS 11 on, installers know only the major versions.
        format!("macosx_{major}_{}_{name}", if major > 10 { 0 } else { minor })
    };
    Ok(vec![match (executable.system, executable.processor()?) {
        (System::Windows, Processor::X64) => "win_amd64".into(),
        (System::Windows, Processor::Arm64) => "win_arm64".into(),
        (System::MacOs, Processor::X64) => macos((10, 12), "x86_64"),
        (System::MacOs, Processor::Arm64) => macos((11, 0), "arm64"),
        (System::Linux, _) if unusual_library(links).is_some() => format!("linux_{name}"),
        (System::Linux, _) => match (&links.loader, links.glibc) {
            (None, _) => return Ok(vec![manylinux(17), format!("musllinux_1_1_{name}")]),
            (Some(_), Some(minor)) => manylinux(minor),
            (Some(_), None) => format!("musllinux_1_2_{name}"),
        },
    }])
}

/// A semantic version as PEP 440 spells it.
pub fn python_version(version: &str) -> Result<String, String> {
    let unfit = || {
        format!(
            "PyPI has no way to write the version `{version}`; \
             end it in `-alpha.N`, `-beta.N`, `-rc.N` or `-dev.N`, or in nothing"
        )
    };
    if version.contains('+') {
        return Err(unfit());
    }
    let Some((numbers, pre_release)) = version.split_once('-') else { return Ok(version.into()) };
    let label = pre_release.trim_end_matches(|c: char| c.is_ascii_digit());
    let number: u64 = format!("0{}", &pre_release[label.len()..]).parse().map_err(|_| unfit())?;
    let label = match &*label.trim_end_matches(['.', '-']).to_lowercase() {
        "a" | "alpha" => "a",
        "b" | "beta" => "b",
        "rc" | "pre" | "preview" => "rc",
        "dev" => ".dev",
        _ => return Err(unfit()),
    };
    Ok(format!("{numbers}{label}{number}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_spelled_as_python_does() {
        let spelled = ["1.2.3", "1.0.0-alpha", "1.0.0-beta.2", "1.0.0-RC1", "2.0.0-dev.07"];
        let expected = ["1.2.3", "1.0.0a0", "1.0.0b2", "1.0.0rc1", "2.0.0.dev7"];
        assert_eq!(spelled.map(|version| python_version(version).unwrap()), expected);
        for version in ["1.0.0-nightly", "1.0.0-1", "1.0.0+5", "1.0.0-rc.1.2"] {
            assert!(python_version(version).unwrap_err().contains(version));
        }
    }

    #[test]
    fn a_tag_claims_what_the_binary_needs() {
        let tags = |system, processor: &str, links, oldest_macos| {
            let (path, bytes, processor_name) = Default::default();
            let empty = Executable { path, bytes, system, processor_name, links, oldest_macos };
            platform_tags(&Executable { processor_name: processor.into(), ..empty })
                .map(|tags| tags.join(" "))
        };
        let on_linux = |glibc, library: &str| {
            let links = Links { loader: Some("ld".into()), libraries: vec![library.into()], glibc };
            tags(System::Linux, "x86_64", links, None).unwrap()
        };
        assert_eq!(on_linux(Some(34), "libc.so.6"), "manylinux_2_34_x86_64");
        assert_eq!(on_linux(Some(3), "libm.so.6"), "manylinux_2_17_x86_64");
        assert_eq!(on_linux(None, "libc.musl-x86_64.so.1"), "musllinux_1_2_x86_64");
        assert_eq!(on_linux(Some(34), "libcrypto.so.3"), "linux_x86_64");
        let of = |system, processor, macos| tags(system, processor, Links::default(), macos);
        let when_static = "manylinux_2_17_aarch64 musllinux_1_1_aarch64";
        assert_eq!(of(System::Linux, "aarch64", None).unwrap(), when_static);
        assert_eq!(of(System::MacOs, "x86_64", Some((10, 15))).unwrap(), "macosx_10_15_x86_64");
        assert_eq!(of(System::MacOs, "aarch64", Some((13, 4))).unwrap(), "macosx_13_0_arm64");
        assert_eq!(of(System::Windows, "x86_64", None).unwrap(), "win_amd64");
        assert!(of(System::Linux, "riscv64gc", None).unwrap_err().contains("mcpb,archive"));
    }
}
