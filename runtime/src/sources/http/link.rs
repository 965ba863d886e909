//! Reads the Link header (RFC 8288).

/// The target of the first link whose relation is `next`.
pub fn next_link(mut header: &str) -> Option<&str> {
    loop {
        let (target, rest) = header.split_once('<')?.1.split_once('>')?;
        let end = unquoted(rest, ',').unwrap_or(rest.len());
        if is_next(&rest[..end]) {
            return Some(target.trim());
        }
        header = &rest[end..];
    }
}

/// Only the first `rel` counts, and it may hold several relations.
fn is_next(mut parameters: &str) -> bool {
    while let Some(start) = unquoted(parameters, ';') {
        parameters = &parameters[start + 1..];
        let parameter = &parameters[..unquoted(parameters, ';').unwrap_or(parameters.len())];
        if let Some((name, value)) = parameter.split_once('=')
            && name.trim().eq_ignore_ascii_case("rel")
        {
            let mut relations = value.trim().trim_matches('"').split_whitespace();
            return relations.any(|relation| relation.eq_ignore_ascii_case("next"));
        }
    }
    false
}

/// The position of the first `wanted` outside a quoted string.
fn unquoted(text: &str, wanted: char) -> Option<usize> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    text.find(|c| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = is_quoted && c == '\\' && !is_escaped;
        c == wanted && !is_quoted
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_next_link_is_found_among_others() {
        for (header, next) in [
            (r#"</a>; rel="prev", </b?x=1,2;3>; rel="next""#, Some("/b?x=1,2;3")),
            (r#"</a>; title="x, </c>; rel=next \" ", </b>;REL=Next"#, Some("/b")),
            (r#"</a>; rel="last next""#, Some("/a")),
            (r#"</a>; rel=next-archive, </b>; rel=prev; rel=next"#, None),
            ("</a", None),
        ] {
            assert_eq!(super::next_link(header), next, "{header}");
        }
    }
}
