//! Passwords inside URLs, which a setting may hold without being declared a secret.

use toolcharter_common::schema::MASK;

/// `text`, with a mask for each password in a URL.
pub fn without_passwords(text: &str) -> String {
    let mut parts = text.split("://");
    let mut masked = parts.next().unwrap_or("").to_owned();
    for rest in parts {
        let is_web = ["http", "https"].iter().any(|scheme| masked.ends_with(scheme));
        masked += "://";
        let (login, place) = split_login(rest);
        match login.map(|login| (login, login.split_once(':'))) {
            Some((_, Some((user, password)))) if !password.is_empty() => {
                masked += &format!("{user}:{MASK}@");
            }
            // On the web, a name without a password is a token.
            Some(_) if is_web => masked += &format!("{MASK}@"),
            Some((user, _)) => masked += &format!("{user}@"),
            None => {}
        }
        for parameter in place.split_inclusive(['?', '&', ';']) {
            match parameter.split_once('=') {
                Some((name, value)) if name.to_lowercase().ends_with("password") => {
                    let separator = value.matches(['&', ';']).next().unwrap_or("");
                    masked += &format!("{name}={MASK}{separator}");
                }
                _ => masked += parameter,
            }
        }
    }
    masked
}

/// What follows a URL's scheme, split at the `@` that ends its login.
fn split_login(rest: &str) -> (Option<&str>, &str) {
    let authority = rest.split(['/', '?', '#']).next().unwrap_or("");
    // What seems to be a port but is no number starts a password whose `/` was not escaped.
    let is_port = |text: &str| text.ends_with(']') || text.parse::<u16>().is_ok();
    let host = authority.rsplit('@').next().unwrap_or("");
    let is_cut_short = host.rsplit_once(':').is_some_and(|(_, port)| !is_port(port));
    match if is_cut_short { rest } else { authority }.rfind('@') {
        Some(at) => (Some(&rest[..at]), &rest[at + 1..]),
        None => (None, rest),
    }
}

#[test]
fn only_the_passwords_in_urls_are_masked() {
    for (text, expected) in [
        ("postgres://ada:p@ss@db:5432/a@b", "postgres://ada:*@db:5432/a@b"),
        ("redis://:a/b#c@cache/0", "redis://:*@cache/0"),
        ("https://t0ken@a.example,http://u:p@[::1]", "https://*@a.example,http://u:*@[::1]"),
        ("pg://db/x?password=p&user=u&sslpassword=q", "pg://db/x?password=*&user=u&sslpassword=*"),
    ] {
        assert_eq!(without_passwords(text), expected.replace('*', MASK));
    }
    for plain in ["ssh://git@host/a", "https://a.example:8/@me", "http://[::1]/a@b", "a:b@c", "://"]
    {
        assert_eq!(without_passwords(plain), plain);
    }
}
