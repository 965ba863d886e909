//! Tells the generator, in the dependent crate's build script, which features are on.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::metadata=features={}", std::env::var("CARGO_CFG_FEATURE").unwrap_or_default());
}
