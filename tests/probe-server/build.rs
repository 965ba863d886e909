use std::path::PathBuf;
use toolcharter::Build;

fn main() {
    Build::new().without_mirror().run();

    let out_dir = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    for (name, spec) in [("relay", "relay/spec"), ("webhooks", "../../examples/webhooks/spec")] {
        println!("cargo::rerun-if-changed={spec}");
        if let Err(error) = Build::new().spec(spec).generate(out_dir.join(name)) {
            panic!("{error}");
        }
    }
}
