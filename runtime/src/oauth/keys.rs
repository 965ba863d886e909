//! An issuer's public keys, and the check of a token against them.

use jsonwebtoken::crypto::{CryptoProvider, rust_crypto};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Validation};
use serde::Deserialize;
use serde_json::{Map, Value};

/// How far the issuer's clock may be ahead of ours.
const CLOCK_SKEW_SECONDS: u64 = 60;

pub type Claims = Map<String, Value>;

/// Why a token is not taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unverified {
    /// No key of the issuer's could be fetched so far, so nothing can be said of it.
    IssuerUnavailable,
    UnknownKey,
    /// With the end of a sentence about the token.
    Invalid(&'static str),
}

impl Unverified {
    /// The end of a sentence about the token.
    pub fn reason(self) -> &'static str {
        match self {
            Self::IssuerUnavailable => "cannot be checked, since the issuer does not answer",
            Self::UnknownKey => "is not signed with a known key of the issuer",
            Self::Invalid(reason) => reason,
        }
    }
}

/// A JSON Web Key Set. Each key is read alone, so that one of an unknown kind spoils no other.
#[derive(Deserialize)]
pub struct Document {
    keys: Vec<Value>,
}

pub struct Keys(Vec<Key>);

struct Key {
    id: Option<String>,
    /// The only one that it may be used with, if it names one.
    algorithm: Option<Value>,
    key: DecodingKey,
}

impl From<Document> for Keys {
    fn from(document: Document) -> Self {
        // Where the author's program has turned on a second provider, the library chooses none.
        if CryptoProvider::try_get_default().is_none() {
            let _ = rust_crypto::DEFAULT_PROVIDER.install_default();
        }
        let read = |jwk: &Value| {
            let key = DecodingKey::from_jwk(&Deserialize::deserialize(jwk).ok()?).ok()?;
            // A secret key that is published would let anyone sign.
            let signs = key.family() != AlgorithmFamily::Hmac && jwk["use"] != "enc";
            let id = jwk["kid"].as_str().map(str::to_owned);
            signs.then(|| Key { id, algorithm: jwk.get("alg").cloned(), key })
        };
        Self(document.keys.iter().filter_map(read).collect())
    }
}

impl Keys {
    /// The claims of a token that `issuer` has signed for one of `audiences`, and that is valid now.
    pub fn verify(
        &self,
        token: &str,
        issuer: &str,
        audiences: &[&str],
    ) -> Result<Claims, Unverified> {
        let header = header_of(token)?;
        let mut validation = Validation::new(header.alg);
        validation.set_issuer(&[issuer]);
        validation.set_audience(audiences);
        validation.set_required_spec_claims(&["aud", "exp", "iss", "sub"]);
        validation.validate_nbf = true;
        // The two cancel out for the expiry, so only a token's start is read generously.
        validation.leeway = CLOCK_SKEW_SECONDS;
        validation.reject_tokens_expiring_in_less_than = CLOCK_SKEW_SECONDS;

        let algorithm = serde_json::to_value(header.alg).unwrap_or_default();
        let candidates = self.0.iter().filter(|key| {
            (header.kid.is_none() || key.id == header.kid)
                && key.key.family() == header.alg.family()
                && key.algorithm.as_ref().is_none_or(|own| *own == algorithm)
        });
        for Key { key, .. } in candidates {
            let reason = match jsonwebtoken::decode(token, key, &validation)
                .map_err(|error| error.into_kind())
            {
                Ok(verified) => return Ok(verified.claims),
                Err(ErrorKind::InvalidSignature) => continue,
                Err(ErrorKind::ExpiredSignature) => "has expired",
                Err(ErrorKind::ImmatureSignature) => "is not valid yet",
                Err(ErrorKind::InvalidIssuer) => "is from another issuer",
                Err(ErrorKind::InvalidAudience) => "is for another audience",
                Err(ErrorKind::MissingRequiredClaim(_)) => "lacks one of aud, exp, iss and sub",
                Err(_) => "is malformed",
            };
            return Err(Unverified::Invalid(reason));
        }
        // An issuer may also have put a new key under an old id.
        Err(Unverified::UnknownKey)
    }
}

/// Refuses what no issuer's public key could have signed.
pub fn header_of(token: &str) -> Result<jsonwebtoken::Header, Unverified> {
    let header = jsonwebtoken::decode_header(token).ok();
    let header = header.filter(|header| header.alg.family() != AlgorithmFamily::Hmac);
    header.ok_or(Unverified::Invalid("is no JWT that is signed with a public key"))
}
