//! Host names by RFC 1123, section 2.1.

use std::net::Ipv4Addr;

/// The 255 bytes of a name in DNS, less its first length and its final zero.
const LONGEST_NAME: usize = 253;
const LONGEST_LABEL: usize = 63;

pub fn is_hostname(text: &str) -> bool {
    text.len() <= LONGEST_NAME && text.split('.').all(is_label) && text.parse::<Ipv4Addr>().is_err()
}

fn is_label(label: &str) -> bool {
    (1..=LONGEST_LABEL).contains(&label.len())
        && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        && !label.starts_with('-')
        && !label.ends_with('-')
}
