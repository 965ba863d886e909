//! What a release keeps: the specs that build, and the names in their Rust.

mod builds;
mod names;
mod templates;

use sha2::{Digest, Sha256};
use std::fs;
use std::path::Path;

/// The code of `src/released/`, without imports, comments, layout and tests.
fn released_code() -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/released");
    let mut code = String::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            let text = fs::read_to_string(entry.path()).unwrap();
            let lines = text.lines().map(str::trim).take_while(|line| *line != "#[cfg(test)]");
            let lines = lines.filter(|line| !line.starts_with("//") && !line.starts_with("use "));
            code.extend(lines.flat_map(str::split_whitespace));
        }
    }
    code
}

#[test]
fn the_released_judgements_are_not_edited() {
    let digest = Sha256::digest(released_code());
    let digest: String = digest[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(
        digest, "49c21ca3e72b3d9a",
        "`src/released/` changed. Improve a rule under `src/lint/`, and take a new name from \
         `shapes::later_names`. Update this digest only for an edit that changes no result."
    );
}
