//! Tells text that may be shown from binary data and secrets.

use super::language::{Kind, Language};
use super::{Skip, file_name, parent, split_extension};
use regex::Regex;
use std::sync::LazyLock;

const SECRET_FOLDERS: &[&str] = &[".aws", ".gnupg", ".kube", ".ssh"];
const SECRET_NAMES: &[&str] = &[
    ".dockercfg",
    ".envrc",
    ".git-credentials",
    ".htpasswd",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    "_netrc",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "id_rsa",
];
const SECRET_EXTENSIONS: &[&str] = &[
    "env", "jks", "kdbx", "key", "keystore", "p12", "p8", "pem", "pfx", "ppk", "tfstate", "tfvars",
];
/// Secret as data (`secrets.yaml`), but not as code or prose (`secrets.py`).
const SECRET_STEMS: &[&str] = &[".secrets", "credentials", "secret", "secrets"];

/// A private key with its body, or a token whose issuer gives it a known prefix.
static CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]|[\x22'+,]|[A-Za-z-]+: [ -~]*\r?\n)*[A-Za-z0-9+/]{20}",
        r"AKIA[A-Z2-7]{16}",
        r"gh[opsu]_[A-Za-z0-9]{36}",
        r"github_pat_\w{40}",
        r"glpat-[\w-]{20}",
        r"xox[bp]-\d{8}",
        r"sk_live_[A-Za-z0-9]{20}",
        r"sk-(?:ant|proj)-[\w-]{40}",
    ];
    Regex::new(&format!("(?-u){}", forms.join("|"))).expect("the pattern is valid")
});

pub fn has_secret_name(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let (stem, extension) = split_extension(&name);
    let is_data = || Language::of(&name).kind == Kind::Data;
    name == ".env"
        || [".env.", ".env-", ".env_"].iter().any(|start| name.starts_with(start))
        || SECRET_NAMES.contains(&&*name)
        || SECRET_EXTENSIONS.contains(&extension)
        || SECRET_STEMS.contains(&stem) && is_data()
        || parent(path).split('/').any(|folder| SECRET_FOLDERS.contains(&folder))
}

/// Reads UTF-8, or UTF-16 with a byte order mark. What is invalid becomes U+FFFD.
pub fn to_text(bytes: &[u8]) -> String {
    let (text, _encoding, _had_errors) = encoding_rs::UTF_8.decode(bytes);
    text.into_owned()
}

/// The text of a file, unless it is binary or holds a credential.
pub fn decode(bytes: &[u8]) -> Result<String, Skip> {
    let text = to_text(bytes);
    if text.contains('\0') {
        return Err(Skip::Binary);
    }
    // AWS ends the keys in its documentation this way.
    let has_credential =
        CREDENTIAL.find_iter(&text).any(|found| !found.as_str().ends_with("EXAMPLE"));
    if has_credential {
        return Err(Skip::Secret);
    }
    // Everything after this finds lines by their LF.
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_known_by_name() {
        for path in
            [".env", "a/.ENV.local", "prod.env", "tls/site.pem", ".ssh/config", "secrets.yaml"]
        {
            assert!(has_secret_name(path), "{path}");
        }
        for path in ["env.rs", "secrets.py", "docs/secrets.md", "src/key.go", ".environment.md"] {
            assert!(!has_secret_name(path), "{path}");
        }
    }

    #[test]
    fn a_key_is_secret_but_a_mention_of_one_is_not() {
        let header = "-----BEGIN RSA PRIVATE KEY-----";
        for gap in ["\n", "\r\n", "\\n", "\nProc-Type: 4,ENCRYPTED\n\n"] {
            assert_eq!(
                decode(format!("{header}{gap}{}", "Ab1".repeat(20)).as_bytes()),
                Err(Skip::Secret)
            );
        }
        assert!(decode(format!("if line == \"{header}\" {{").as_bytes()).is_ok());
    }

    #[test]
    fn common_encodings_give_the_same_text() {
        let utf16: Vec<u8> = "\u{feff}café".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["café".into(), "\u{feff}café".into(), utf16] {
            assert_eq!(decode(&bytes).as_deref(), Ok("café"));
        }
        assert_eq!(decode(b"caf\xe9").as_deref(), Ok("caf\u{fffd}"));
        assert_eq!(decode(b"a\rb\r").as_deref(), Ok("a\nb\n"));
        assert_eq!(decode(b"\x89PNG\0"), Err(Skip::Binary));
    }
}
