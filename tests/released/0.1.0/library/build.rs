use std::path::PathBuf;
use toolcharter::{Build, Error};

fn main() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    let build: Build = Build::new().spec("charter").mirror(out.join("mirror"));
    build.clone().run();
    assert!(out.join("mirror/README.md").exists(), "{build:?} mirrored nothing");

    build.without_mirror().generate(out.join("copy"))?;
    assert!(out.join("copy/manifest.json").exists());

    let error: Error = Build::default().spec("absent").generate(out.join("none")).unwrap_err();
    assert!(error.to_string().contains("absent"), "{error:?}");
    Ok(())
}
