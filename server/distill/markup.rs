//! Writes a context in each format. Whatever comes from files, git or the store stays text.

use super::excerpt::Part;
use crate::git::Commit;
use crate::spec::{DistillInputFormat as Format, Principle};
use serde_json::json;

/// Joins rendered files and commits with the principles.
pub fn document(
    format: Format,
    principles: &[Principle],
    files: &[&str],
    commits: &[String],
) -> String {
    let principles: Vec<_> = principles.iter().map(|each| principle(format, each)).collect();
    let separator = if format == Format::Json { "," } else { "" };
    let (principles, files, commits) =
        (principles.join(separator), files.join(separator), commits.join(separator));
    let section = |before: &str, body: &str, after: &str| match body {
        "" => String::new(),
        _ => format!("{before}{body}{after}"),
    };
    match format {
        Format::Markdown => {
            let principles = section("# Principles\n\n", &principles, "");
            principles
                + &section("# Files\n\n", &files, "")
                + &section("# Latest commits\n\n", &commits, "")
        }
        Format::Xml => format!("<context>\n{principles}{files}{commits}</context>\n"),
        Format::Json => {
            format!(r#"{{"principles":[{principles}],"files":[{files}],"commits":[{commits}]}}"#)
        }
        Format::Html => format!(
            "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>Context</title>\n{}{}{}",
            section("<h1>Principles</h1>\n", &principles, ""),
            section("<h1>Files</h1>\n", &files, ""),
            section("<h1>Latest commits</h1>\n<ul>\n", &commits, "</ul>\n"),
        ),
    }
}

fn principle(format: Format, Principle { name, text, .. }: &Principle) -> String {
    match format {
        Format::Markdown => format!("## {}\n\n{}", code_span(name), fenced("", text)),
        Format::Xml => {
            format!("<principle name=\"{}\">{}</principle>\n", attribute(name), escaped(text))
        }
        Format::Json => json!({ "name": name, "text": text }).to_string(),
        Format::Html => format!("<h2>{}</h2>\n<pre>\n{}</pre>\n", escaped(name), escaped(text)),
    }
}

pub fn file(format: Format, path: &str, parts: &[Part]) -> String {
    let extension = crate::files::split_extension(path).1;
    let language =
        if extension.chars().all(|c| c.is_ascii_alphanumeric()) { extension } else { "" };
    let each = |render: &dyn Fn(String, &str) -> String| -> String {
        parts
            .iter()
            .map(|part| render(format!("{}-{}", part.first_line, part.last_line), part.text))
            .collect()
    };
    match format {
        Format::Markdown => {
            format!(
                "## {}\n\n{}",
                code_span(path),
                each(&|lines, text| format!("Lines {lines}:\n{}", fenced(language, text)))
            )
        }
        Format::Xml => format!(
            "<file path=\"{}\">\n{}</file>\n",
            attribute(path),
            each(&|lines, text| format!("<part lines=\"{lines}\">{}</part>\n", escaped(text)))
        ),
        Format::Json => json!({ "path": path, "parts": parts }).to_string(),
        Format::Html => format!(
            "<h2>{}</h2>\n{}",
            escaped(path),
            each(&|lines, text| format!(
                "<p>Lines {lines}:</p>\n<pre><code>{}</code></pre>\n",
                escaped(text)
            ))
        ),
    }
}

pub fn commit(format: Format, commit: &Commit) -> String {
    let (id, date, subject) = (&commit.id, commit.date(), &commit.subject);
    match format {
        Format::Markdown => format!("- {id} {date} {}\n", code_span(subject)),
        Format::Xml => {
            format!("<commit id=\"{id}\" date=\"{date}\">{}</commit>\n", escaped(subject))
        }
        Format::Json => json!({ "id": id, "date": date, "subject": subject }).to_string(),
        Format::Html => format!("<li>{id} {date} {}</li>\n", escaped(subject)),
    }
}

/// More backticks than `text` has in a row, so that nothing in it ends the code.
fn backticks_around(text: &str, fewest: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(fewest.max(longest + 1))
}

fn fenced(language: &str, text: &str) -> String {
    let (fence, line_end) =
        (backticks_around(text, 3), if text.ends_with('\n') { "" } else { "\n" });
    format!("{fence}{language}\n{text}{line_end}{fence}\n\n")
}

fn code_span(text: &str) -> String {
    let (ticks, padding) =
        (backticks_around(text, 1), if text.contains('`') || text.is_empty() { " " } else { "" });
    format!("{ticks}{padding}{}{padding}{ticks}", text.replace(char::is_control, "\u{fffd}"))
}

fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            // A parser would drop a bare one.
            '\r' => out.push_str("&#13;"),
            '\t' | '\n' => out.push(c),
            // XML has no way to write these.
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => out.push('\u{fffd}'),
            _ => out.push(c),
        }
    }
    out
}

fn attribute(text: &str) -> String {
    escaped(text).replace('"', "&quot;").replace('\n', "&#10;").replace('\t', "&#9;")
}
