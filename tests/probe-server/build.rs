use std::path::PathBuf;
use toolcharter::Build;

fn main() {
    Build::new().without_mirror().run();

    println!("cargo::rerun-if-changed=relay/spec");
    let out_dir = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    if let Err(error) = Build::new().spec("relay/spec").generate(out_dir.join("relay")) {
        panic!("{error}");
    }
}
