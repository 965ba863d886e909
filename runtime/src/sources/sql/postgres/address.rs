//! Reads a `postgres://` address, and sets up the TLS that it asks for.

use rustls::ClientConfig;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls_platform_verifier::Verifier;
use std::net::IpAddr;
use std::sync::Arc;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;
use toolcharter_common::uri_template::decode;

/// The error says what the address must be, and does not repeat it.
pub fn read(url: &str) -> Result<(Config, MakeRustlsConnect), String> {
    // tokio-postgres knows neither `sslrootcert` nor the modes that verify, so these two are ours.
    let (base, query) =
        url.rsplit_once('?').filter(|(_, query)| !query.contains('@')).unwrap_or((url, ""));
    let parameters = query.split('&').filter(|each| !each.is_empty());
    let own = |name: &str| parameters.clone().find_map(|each| decode(each.strip_prefix(name)?));
    let others = parameters
        .clone()
        .filter(|each| !each.starts_with("sslmode=") && !each.starts_with("sslrootcert="));
    let mut config: Config = format!("{base}?{}", others.collect::<Vec<_>>().join("&"))
        .parse()
        .map_err(|_| "must be like `postgres://USER:PASSWORD@HOST/NAME`, with `@` or `/` in a password percent-encoded")?;
    let mode = match own("sslmode=").as_deref() {
        Some("disable") => SslMode::Disable,
        Some("allow" | "prefer") => SslMode::Prefer,
        Some("require" | "verify-ca" | "verify-full") => SslMode::Require,
        Some(_) => {
            return Err("has an `sslmode` that is not `disable`, `prefer` or `require`".into());
        }
        None if config.get_hosts().iter().all(is_local) => SslMode::Disable,
        None => SslMode::Require,
    };
    config.ssl_mode(mode);
    let roots = match own("sslrootcert=").filter(|file| file != "system") {
        Some(file) => CertificateDer::pem_file_iter(file)
            .and_then(Iterator::collect)
            .map_err(|error| format!("has an `sslrootcert` that cannot be read ({error})"))?,
        None => Vec::new(),
    };
    let tls =
        tls(mode, roots).map_err(|error| format!("needs TLS, which cannot be set up ({error})"))?;
    Ok((config, MakeRustlsConnect::new(tls)))
}

fn is_local(host: &Host) -> bool {
    match host {
        Host::Tcp(name) => {
            name == "localhost" || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
        }
        #[cfg(unix)]
        Host::Unix(_) => true,
    }
}

/// Trusts the system's certificates, and `roots`.
fn tls(mode: SslMode, roots: Vec<CertificateDer<'static>>) -> Result<ClientConfig, rustls::Error> {
    #[allow(deprecated)]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let builder = ClientConfig::builder_with_provider(provider.clone())
        .with_safe_default_protocol_versions()?;
    // Loading the system's certificates is slow, and fails on a machine that has none.
    if mode == SslMode::Disable {
        return Ok(builder
            .with_root_certificates(rustls::RootCertStore::empty())
            .with_no_client_auth());
    }
    let verifier = Arc::new(Verifier::new_with_extra_roots(roots, provider)?);
    Ok(builder.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth())
}
