//! What the connections that a server opens itself have in common.

/// Makes ring the cryptography behind TLS. It lacks post-quantum key exchange, but builds in a
/// fraction of the time. A provider that the author has installed stays.
pub fn prepare_tls() {
    #[allow(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// It honours the proxy variables and the system's certificates, and neither follows a redirect nor
/// retries. Making one is slow, since that loads the certificates.
#[cfg(feature = "api")]
pub fn http_client() -> Option<reqwest::Client> {
    use std::time::Duration;

    prepare_tls();
    let builder = || {
        reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .connect_timeout(Duration::from_secs(10))
            .pool_idle_timeout(Duration::from_secs(4))
    };
    // A machine without certificates can still speak plain HTTP.
    builder().build().or_else(|_| builder().tls_certs_only([]).build()).ok()
}

/// The error's own text would hold the address, so callers tell only its kind.
#[cfg(feature = "api")]
pub fn is_untrusted_certificate(error: &(dyn std::error::Error + 'static)) -> bool {
    let mut causes = std::iter::successors(error.source(), |cause| cause.source());
    causes.any(|cause| cause.to_string().contains("certificate"))
}
