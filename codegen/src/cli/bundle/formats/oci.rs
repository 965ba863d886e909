//! A container image with no base, in the OCI image layout, as one tar file.

use super::{Format, Made, Package, libraries};
use crate::cli::bundle::executable::{Executable, Processor, System};
use crate::cli::bundle::pack::{self, Entry, sha256};
use crate::cli::bundle::product::Product;
use crate::cli::bundle::registry::listening_flag;
use crate::cli::bundle::without_nulls;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use toolcharter_common::manifest::Transport;

/// The id that minimal images commonly give to the user who is not root.
const USER: u64 = 65532;
const HOME: &str = "home/nonroot";
const PROGRAMS: &str = "usr/local/bin";
const CERTIFICATES: &str = "etc/ssl/certs/ca-certificates.crt";
const INDEX: &str = "application/vnd.oci.image.index.v1+json";
const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";

/// One image for all the Linux executables.
pub fn make(product: &Product, executables: &[Executable]) -> Made<Package> {
    let for_linux: Vec<_> = executables.iter().filter(|e| e.system == System::Linux).collect();
    let mut layout = Layout::default();
    let images = for_linux.iter().map(|executable| image(&mut layout, product, executable));
    let images = images.collect::<Made<Vec<_>>>()?;

    let reference = product.image_reference();
    let tag = reference.rsplit(':').next();
    let (label, mut top) = if let [only] = &images[..] {
        // Without containerd's store, `docker load` reads only this file, and one platform.
        let for_docker =
            json!([{ "Config": only.config, "Layers": [only.layer], "RepoTags": [reference] }]);
        layout.entries.push(Entry::text("manifest.json", for_docker.to_string()));
        (for_linux[0].label(), only.descriptor.clone())
    } else {
        let descriptors = images.into_iter().map(|image| image.descriptor).collect();
        ("linux".into(), layout.add(INDEX, index(descriptors).into_bytes()))
    };
    top["annotations"] =
        json!({ "org.opencontainers.image.ref.name": tag, "io.containerd.image.name": reference });
    layout.entries.push(Entry::text("index.json", index(vec![top])));
    layout.entries.push(Entry::text("oci-layout", r#"{"imageLayoutVersion":"1.0.0"}"#));

    let file = format!("{}-{}-{label}.oci.tar", product.name, product.version);
    let runs_commands =
        product.server.as_ref().is_some_and(|server| server.spec.commands().next().is_some());
    let warning = runs_commands.then(|| {
        format!("{file} holds none of the programs that `command` runs; build an image with them")
    });
    Ok(Package {
        warning,
        ..Package::new(Format::Oci, file, pack::tar(&with_folders(layout.entries))?)
    })
}

fn index(manifests: Vec<Value>) -> String {
    json!({ "schemaVersion": 2, "mediaType": INDEX, "manifests": manifests }).to_string()
}

#[derive(Default)]
struct Layout {
    entries: Vec<Entry<'static>>,
}

impl Layout {
    /// Stores a blob under its digest, and returns its descriptor.
    fn add(&mut self, media_type: &str, bytes: Vec<u8>) -> Value {
        let (digest, size) = (sha256(&bytes), bytes.len());
        self.entries.push(Entry::file(format!("blobs/sha256/{digest}"), bytes));
        json!({ "mediaType": media_type, "digest": format!("sha256:{digest}"), "size": size })
    }
}

struct Image {
    descriptor: Value,
    /// The paths of its blobs.
    config: String,
    layer: String,
}

fn image(layout: &mut Layout, product: &Product, executable: &Executable) -> Made<Image> {
    let architecture = match executable.processor()? {
        Processor::X64 => "amd64",
        Processor::Arm64 => "arm64",
    };
    let files = pack::tar(&with_folders(files(product, executable)?))?;
    let config = json!({
        "architecture": architecture,
        "os": "linux",
        "config": how_it_runs(product),
        "rootfs": { "type": "layers", "diff_ids": [format!("sha256:{}", sha256(&files))] },
    });
    let config = layout.add("application/vnd.oci.image.config.v1+json", config.to_string().into());
    let layer = layout.add("application/vnd.oci.image.layer.v1.tar+gzip", pack::gzip(&files)?);
    let manifest = json!({
        "schemaVersion": 2,
        "mediaType": MANIFEST,
        "config": config,
        "layers": [layer],
        "annotations": labels(product),
    });
    let mut descriptor = layout.add(MANIFEST, manifest.to_string().into());
    descriptor["platform"] = json!({ "architecture": architecture, "os": "linux" });
    let path =
        |blob: &Value| blob["digest"].as_str().unwrap_or("").replace("sha256:", "blobs/sha256/");
    Ok(Image { descriptor, config: path(&config), layer: path(&layer) })
}

fn labels(product: &Product) -> Value {
    without_nulls(json!({
        "io.modelcontextprotocol.server.name": product.registry_name(),
        "org.opencontainers.image.title": product.name,
        "org.opencontainers.image.description": product.description,
        "org.opencontainers.image.version": product.version,
        "org.opencontainers.image.licenses": product.license,
        "org.opencontainers.image.source": product.repository,
    }))
}

fn how_it_runs(product: &Product) -> Value {
    let server = product.server.as_ref().map(|server| &server.spec.server);
    let can_listen = server.is_some_and(|server| server.transports != [Transport::Stdio]);
    without_nulls(json!({
        "User": format!("{USER}:{USER}"),
        "Entrypoint": [format!("/{PROGRAMS}/{}", product.command)],
        "Cmd": server.and_then(listening_flag).map(|flag| [flag, "--host", "0.0.0.0"]),
        "ExposedPorts": can_listen.then(|| json!({ "8080/tcp": {} })),
        "Env": [format!("PATH=/{PROGRAMS}:/usr/bin:/bin"), format!("HOME=/{HOME}")],
        "WorkingDir": format!("/{HOME}"),
        "Labels": labels(product),
    }))
}

fn files<'a>(product: &'a Product, executable: &'a Executable) -> Result<Vec<Entry<'a>>, String> {
    let mut files = vec![
        Entry { owner: USER, mode: 0o700, ..Entry::folder(HOME) },
        Entry { mode: 0o1777, ..Entry::folder("tmp") },
        Entry::text("etc/passwd", format!("nonroot:x:{USER}:{USER}::/{HOME}:/sbin/nologin\n")),
        Entry::text("etc/group", format!("nonroot:x:{USER}:\n")),
        Entry::text("etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files dns\n"),
        Entry::text(CERTIFICATES, certificates()),
    ];
    files.extend(product.program(executable, PROGRAMS, &product.command));
    files.extend(product.licenses(&format!("usr/share/doc/{}", product.name)));
    files.extend(libraries::of(executable)?);
    Ok(files)
}

/// Mozilla's roots, as PEM. This machine's own list may hold a company's private ones.
fn certificates() -> String {
    let mut pem = String::new();
    for certificate in webpki_root_certs::TLS_SERVER_ROOT_CERTS {
        pem.push_str("-----BEGIN CERTIFICATE-----\n");
        // 48 bytes give PEM's line of 64 characters.
        for line in certificate.chunks(48) {
            STANDARD.encode_string(line, &mut pem);
            pem.push('\n');
        }
        pem.push_str("-----END CERTIFICATE-----\n");
    }
    pem
}

/// Adds the folders above each entry, whose mode would otherwise be up to the tool that unpacks.
fn with_folders(entries: Vec<Entry>) -> Vec<Entry> {
    let mut folders = BTreeSet::new();
    for entry in &entries {
        let path = entry.path.trim_end_matches('/');
        folders.extend(path.match_indices('/').map(|(end, _)| path[..end].to_owned()));
    }
    folders.iter().map(|folder| Entry::folder(folder)).chain(entries).collect()
}
