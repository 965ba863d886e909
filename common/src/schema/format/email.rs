//! A `Mailbox` of RFC 5321, section 4.1.2.

use super::hostname::is_hostname;
use email_address::EmailAddress;
use std::net::{Ipv4Addr, Ipv6Addr};

/// A path has at most 256 bytes, with its angle brackets.
const LONGEST: usize = 254;

pub fn is_mailbox(text: &str) -> bool {
    let Some((local, domain)) = text.rsplit_once('@') else { return false };
    // The library also takes tabs and Unicode, and anything between brackets for a domain.
    text.len() <= LONGEST
        && local.bytes().all(|byte| matches!(byte, b' '..=b'~'))
        && EmailAddress::is_valid_local_part(local)
        && (is_hostname(domain) || is_address_literal(domain))
}

fn is_address_literal(domain: &str) -> bool {
    let Some(address) = domain.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
        return false;
    };
    match address.split_once(':') {
        Some((tag, address)) => {
            tag.eq_ignore_ascii_case("IPv6") && address.parse::<Ipv6Addr>().is_ok()
        }
        None => address.parse::<Ipv4Addr>().is_ok(),
    }
}
