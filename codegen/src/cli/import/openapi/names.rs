//! Names of tools and arguments that every host accepts.

use crate::cli::import::wording::identifier;
use crate::model::host_limits::{Limit, REPORTS};
use crate::shapes::names::{Case, Namer, convert};
use sha2::{Digest, Sha256};
use std::collections::HashMap;

/// Even beside a long server name, a tool's name keeps this many characters.
const ROOM_FOR_SENSE: usize = 40;
const FILLERS: [&str; 13] =
    ["a", "an", "the", "of", "on", "in", "at", "for", "to", "and", "every", "using", "api"];
/// What tells `date<` from `date>`.
const COMPARISONS: [(&str, &str); 6] = [
    ("<=", " lte "),
    (">=", " gte "),
    ("!=", " not "),
    ("<", " lt "),
    (">", " gt "),
    ("!", " not "),
];

fn tightest(limit: impl Fn(Limit) -> Option<usize>) -> usize {
    REPORTS.iter().filter_map(|report| limit(report.limit)).min().unwrap_or(usize::MAX)
}

/// A name for each id, which comes with its path and method. An id that can be a name stays as it
/// is, whatever comes before it.
pub fn of_tools(operations: &[(String, String)], server: &str) -> Vec<String> {
    let longest = tightest(|limit| match limit {
        Limit::ToolName(most) => Some(most),
        Limit::ServerAndToolName(most) => {
            Some(most.saturating_sub(server.len()).max(ROOM_FOR_SENSE))
        }
        _ => None,
    });
    let ids: Vec<_> = operations.iter().map(|(id, _)| id).collect();
    let whole: Vec<_> = ids.iter().map(|id| in_ascii(id, "_-")).collect();
    let short = whole.iter().zip(operations).map(|(name, (_, route))| {
        // Frameworks add the path and the method to a function's name, which says enough alone.
        let route = route.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let own = name.strip_suffix(&route).filter(|own| name.len() > longest && !own.is_empty());
        shortened(own.unwrap_or(name), longest)
    });
    let short: Vec<_> = short.collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    short.iter().for_each(|name| *counts.entry(name).or_default() += 1);
    let mut namer = Namer::default();
    let kept: Vec<_> =
        ids.iter().zip(&short).map(|(id, name)| *id == name && namer.claim_if_free(name)).collect();
    let name = |index: usize| match &short[index] {
        name if kept[index] => name.clone(),
        name if counts[&**name] == 1 => namer.claim(name.clone()),
        _ if whole[index].len() + 3 <= longest => namer.claim(whole[index].clone()),
        // Unlike a number, a digest stays when the description gains an operation.
        _ => {
            let digest = Sha256::digest(ids[index]);
            let start = shortened(&whole[index], longest - 8);
            namer.claim(format!("{start}_{:02x}{:02x}", digest[0], digest[1]))
        }
    };
    (0..ids.len()).map(name).collect()
}

/// The name of an argument that the API calls `wire`.
pub fn of_argument(wire: &str) -> String {
    let longest = tightest(|limit| match limit {
        Limit::PropertyName(most) => Some(most),
        _ => None,
    });
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    if (1..=longest).contains(&wire.len()) && wire.chars().all(is_allowed) {
        return wire.into();
    }
    let spelled =
        COMPARISONS.iter().fold(wire.to_owned(), |text, (sign, word)| text.replace(sign, word));
    // Room is left for what tells namesakes apart.
    shortened(&in_ascii(&spelled, "_-."), longest - 12)
}

fn in_ascii(text: &str, marks: &str) -> String {
    let text = if text.is_ascii() { text.into() } else { convert(text, Case::Snake) };
    let runs = text.split(|c: char| !c.is_ascii_alphanumeric() && !marks.contains(c));
    let whole = runs.filter(|run| !run.is_empty()).collect::<Vec<_>>().join("_");
    // `identifier` cuts a long name's end, which tells most.
    if whole.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        whole
    } else {
        identifier(&whole, marks)
    }
}

/// Drops fillers and repeated words, and then words from the middle, until the name fits.
fn shortened(name: &str, longest: usize) -> String {
    let mut words = words(name);
    let mut length = name.len();
    let bare = |word: &str| word.trim_start_matches(['_', '-', '.']).to_ascii_lowercase();
    let mut seen = std::collections::HashSet::new();
    words.retain(|word| {
        let is_idle = !seen.insert(bare(word)) || seen.len() > 1 && FILLERS.contains(&&*bare(word));
        let goes = is_idle && length > longest;
        length -= if goes { word.len() } else { 0 };
        !goes
    });
    let mut end = words.split_off(words.len().div_ceil(2));
    end.reverse();
    while length > longest && words.len() + end.len() > 2 {
        let longer = if words.len() > end.len() { &mut words } else { &mut end };
        length -= longer.pop().map_or(0, str::len);
    }
    words.into_iter().chain(end.into_iter().rev()).flat_map(str::chars).take(longest).collect()
}

/// The words of an ASCII name, each with the marks before it.
fn words(name: &str) -> Vec<&str> {
    // Where marks part the words, a change of case is within one.
    let is_camel = name.matches(['_', '-', '.']).count() < 5;
    let starts_a_word = |&at: &usize| {
        let (before, here) = (name.as_bytes()[at - 1], name.as_bytes()[at]);
        before.is_ascii_alphanumeric() && !here.is_ascii_alphanumeric()
            || is_camel && before.is_ascii_lowercase() && here.is_ascii_uppercase()
    };
    let ends = (1..name.len()).filter(starts_a_word).chain([name.len()]);
    ends.scan(0, |start, end| Some(&name[std::mem::replace(start, end)..end])).collect()
}
