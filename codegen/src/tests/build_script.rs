//! What a build script checks besides the spec.

use super::{FULL, analyse_files, files};
use crate::build_script::features::check_features;

#[test]
fn a_missing_feature_is_named_with_the_line_to_write() {
    let spec = analyse_files(files(FULL)).spec;
    let error = check_features(&spec, Some("api")).unwrap_err().to_string();
    let line = r#"["api", "http", "api-oauth", "oauth", "commands", "sqlite"]"#;
    assert!(error.contains("serves HTTP") && error.contains(line), "{error}");
    assert!(check_features(&spec, Some("http,sqlite,api,commands,oauth,api-oauth")).is_ok());
}
