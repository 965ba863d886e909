//! The loader and the shared libraries that an executable needs in an image, taken from this
//! machine. A static executable needs none.

use crate::cli::bundle::executable::Executable;
use crate::cli::bundle::pack::Entry;
use std::collections::BTreeSet;
use std::path::Path;

/// A glibc before 2.34 loads these to look up a host, though no header names them.
const FOR_LOOKUPS: [&str; 2] = ["libnss_files.so.2", "libnss_dns.so.2"];

pub fn of(executable: &Executable) -> Result<Vec<Entry<'static>>, String> {
    let Some(loader) = &executable.links.loader else { return Ok(Vec::new()) };
    let processor = &executable.processor_name;
    let missing = |what: &str| {
        let debian = if processor == "aarch64" { "arm64" } else { "amd64" };
        format!(
            "an image of {} needs {what} for {processor}, and this machine has none\n  \
             = help: build it statically, with `--target {processor}-unknown-linux-musl`; \
             or on Debian, run `apt install libc6-{debian}-cross libgcc-s1-{debian}-cross`",
            executable.path.display()
        )
    };
    let loader_name = loader.rsplit('/').next().unwrap_or(loader);
    let (_, own_loader) = find(loader_name, executable).ok_or_else(|| missing(loader_name))?;
    let mut entries =
        vec![Entry::file(loader.trim_start_matches('/'), own_loader.bytes).executable()];

    let mut seen = BTreeSet::from([loader_name.to_owned()]);
    let mut wanted = executable.links.libraries.clone();
    wanted.extend(
        FOR_LOOKUPS.into_iter().filter(|name| find(name, executable).is_some()).map(Into::into),
    );
    while let Some(name) = wanted.pop() {
        if !seen.insert(name.clone()) {
            continue;
        }
        let (folder, library) = find(&name, executable).ok_or_else(|| missing(&name))?;
        if let Some(minor) = executable.links.glibc.filter(|_| name == "libc.so.6")
            && !library.holds(&format!("GLIBC_2.{minor}"))
        {
            return Err(missing(&format!("glibc 2.{minor}")));
        }
        wanted.extend(library.links.libraries);
        entries.push(Entry::file(format!("{folder}/{name}"), library.bytes).executable());
    }
    Ok(entries)
}

/// The library of that name for the same platform, and the folder in which its loader looks for it.
fn find(name: &str, executable: &Executable) -> Option<(String, Executable)> {
    let multiarch = format!("{}-linux-gnu", executable.processor_name);
    let on_debian = format!("usr/lib/{multiarch}");
    let places = [
        (on_debian.clone(), &*on_debian),
        (format!("lib/{multiarch}"), &on_debian),
        // Where Debian keeps the libraries of other processors.
        (format!("usr/{multiarch}/lib"), &on_debian),
        ("usr/lib64".into(), "usr/lib64"),
        ("lib64".into(), "lib64"),
        ("usr/lib".into(), "usr/lib"),
        ("lib".into(), "lib"),
    ];
    places.into_iter().filter(|_| !name.contains('/')).find_map(|(here, in_image)| {
        let library = Executable::read(&Path::new("/").join(here).join(name), None).ok()?;
        (library.label() == executable.label()).then(|| (in_image.to_owned(), library))
    })
}
