//! Loads and lints the spec as it would be, until the draft builds: mends what has a safe repair,
//! gives up what does not load, and writes an exception for each rule that the source cannot meet.

use super::repair::repair;
use super::shared::SCHEMA_KEYS;
use super::wording::reason_for_exception;
use super::{Draft, Plan, Remark, editor_line, map_of};
use crate::analysis::Analysis;
use crate::cli::insert;
use crate::cli::waivers::{self, Waivers};
use crate::finding::{Finding, Findings, Level, Span};
use crate::model::{Demands, Labelled, Spec};
use crate::shapes::names::Namer;
use crate::source::encoding::Encoding;
use crate::source::{File, Kind, Sources};
use crate::tree::{Node, write, yaml};
use std::collections::HashSet;

/// A definition that breaks one of these is not imported.
const NOT_IMPORTED: [&str; 2] = ["write-confirmed", "no-secrets"];
/// Signs of a hostile source. They stop no build, and stay in sight until a person has looked.
const LEFT_TO_REVIEW: [&str; 2] = ["injected-instructions", "hidden-unicode"];

/// The spec that is added to.
pub struct Destination {
    pub sources: Sources,
    pub spec: Spec,
    /// The index of `server.yaml`.
    pub server: usize,
    pub is_new: bool,
}

/// The spec with the draft in it.
struct Trial {
    sources: Sources,
    /// What each of the files after the existing ones defines.
    added: Vec<(Kind, String)>,
}

impl Trial {
    fn definition_at(&self, span: Span) -> Option<&(Kind, String)> {
        let first = self.sources.files.len() - self.added.len();
        self.added.get((span.file as usize).checked_sub(first)?)
    }
}

pub fn settle(mut draft: Draft, target: &Destination) -> Result<Plan, String> {
    loop {
        let trial = assemble(&draft, target)?;
        let mut loaded = Findings::default();
        let spec = super::load(&trial.sources, &mut loaded);
        if loaded.blocking() > 0 {
            let errors = loaded.list.iter().filter(|finding| finding.level == Level::Blocks);
            if !mend(&mut draft, &trial, errors.collect(), true) {
                let error = super::first_error(&trial.sources, loaded).unwrap_or_default();
                return Err(format!("the spec would not load, so nothing was added: {error}"));
            }
            continue;
        }
        let findings =
            Analysis::of_spec(trial.sources.clone(), spec, loaded, &Demands::default()).findings;
        let of = |rules: &[&str]| findings.iter().filter(|f| rules.contains(&f.rule)).collect();
        if !mend(&mut draft, &trial, of(&["no-personal-data"]), false)
            && !mend(&mut draft, &trial, of(&NOT_IMPORTED), true)
        {
            return finish(draft, trial, &findings, target);
        }
    }
}

fn assemble(draft: &Draft, target: &Destination) -> Result<Trial, String> {
    let mut trial = Trial { sources: target.sources.clone(), added: Vec::new() };
    let server = &mut trial.sources.files[target.server].text;
    *server = insert::merged(server, &declarations(draft, &target.spec), "server.yaml")?;
    // File systems may ignore case.
    let mut stems = Namer::default();
    for (stem, _) in target.sources.files.iter().filter_map(|file| file.path.rsplit_once('.')) {
        stems.claim(stem.to_lowercase());
    }
    let tools = draft.tools.iter().map(|tool| (Kind::Tool, &*tool.name, tool.definition.clone()));
    let schemas =
        draft.tools.iter().flat_map(|tool| SCHEMA_KEYS.map(|key| tool.definition.get(key)));
    let reached = draft.types.reached_from(schemas.flatten());
    let types = reached.into_iter().map(|name| {
        let definition = [("name", name.into()), ("schema", draft.types.new[name].clone())];
        (Kind::Type, name, Node::map(definition))
    });
    for (kind, name, definition) in tools.chain(types) {
        let stem = format!("{}s/{}", kind.noun(), super::wording::identifier(name, "_-."));
        let number = &stems.claim(stem.to_lowercase())[stem.len()..];
        let text = editor_line(kind) + &write::document(&definition);
        let path = format!("{stem}{number}.yaml");
        trial.sources.files.push(File { path, text, encoding: Encoding::default() });
        trial.added.push((kind, name.into()));
    }
    Ok(trial)
}

/// What the draft's tools need in `server.yaml`, and do not find there.
fn declarations(draft: &Draft, spec: &Spec) -> Node {
    let lacking = |wanted: Vec<&(String, String)>, known: &[Labelled]| {
        let mut map = Node::map([]);
        for (id, sentence) in wanted {
            if !known.iter().any(|each| *each.id == **id) {
                map.set(id, sentence.as_str());
            }
        }
        (!map.entries().is_empty()).then_some(map)
    };
    let use_cases = draft.tools.iter().flat_map(|tool| &tool.use_cases).collect();
    let permissions = draft.tools.iter().flat_map(|tool| &tool.permissions).collect();
    let needs: Vec<_> = draft.tools.iter().map(|tool| &tool.needs).collect();
    let api = draft.api.as_ref().filter(|_| !draft.tools.is_empty());
    let (settings, api) = api.map(|api| api.declarations(&needs)).unzip();
    let filled = |map: &Node| !map.entries().is_empty();
    map_of([
        ("use_cases", lacking(use_cases, &spec.server.use_cases)),
        ("permissions", lacking(permissions, &spec.server.permissions)),
        ("settings", settings.filter(filled)),
        ("api", api.filter(filled)),
    ])
}

/// Repairs what it can of `faults`. With `or_skip`, the other definitions at fault are given up.
/// Returns whether the draft changed.
fn mend(draft: &mut Draft, trial: &Trial, faults: Vec<&Finding>, or_skip: bool) -> bool {
    let mut changed = false;
    let mut files: Vec<u32> = faults.iter().map(|fault| fault.span.file).collect();
    files.sort_unstable();
    files.dedup();
    let mut broken = Vec::new();
    for file in files {
        let faults: Vec<_> = faults.iter().copied().filter(|f| f.span.file == file).collect();
        let Some((kind, name)) = trial.definition_at(faults[0].span) else { continue };
        // Parsed again, its nodes have the spans that the findings give.
        let text = &trial.sources.files[file as usize].text;
        let parsed = yaml::parse(file, text, &mut Findings::default()).documents.pop();
        let mut definition = parsed.unwrap_or_default();
        let before = definition.to_json();
        for fault in &faults {
            let note = repair(&mut definition, fault);
            if let Some(note) = note {
                draft.notes.push(Remark::new(name, note));
            }
        }
        if definition.to_json() == before {
            if or_skip {
                broken.push((*kind, name, faults[0]));
            }
            continue;
        }
        changed = true;
        if let Some(schema) = definition.get("schema").filter(|_| *kind == Kind::Type) {
            draft.types.new.insert(name.clone(), schema.clone());
        } else if let Some(tool) = draft.tools.iter_mut().find(|tool| tool.name == *name) {
            tool.definition = definition;
        }
    }
    for (kind, name, fault) in broken {
        let Draft { tools, types, skipped, notes, .. } = draft;
        tools.retain_mut(|tool| {
            let reason = match kind {
                Kind::Tool if tool.name == *name => fault.message.clone(),
                Kind::Type if types.reached_by(&tool.definition).contains(&**name) => {
                    format!("in its type `{name}`, {}", fault.message)
                }
                _ => return true,
            };
            changed = true;
            // An answer can do without its schema.
            let is_of_output = kind == Kind::Type
                && !types.reached_from(tool.definition.get("input")).contains(&**name);
            if is_of_output && tool.definition.has("output_fit") {
                tool.definition.set("output", Node::map([]));
                notes.push(Remark::new(&tool.name, format!("its answer is left open: {reason}")));
                return true;
            }
            skipped.push(Remark::new(&tool.name, reason));
            false
        });
    }
    changed
}

fn finish(
    mut draft: Draft,
    mut trial: Trial,
    findings: &[Finding],
    target: &Destination,
) -> Result<Plan, String> {
    let mut subjects: HashSet<&str> = trial.added.iter().map(|(_, name)| &**name).collect();
    if target.is_new {
        subjects.insert(&target.spec.server.name);
    }
    let mut waivers = Waivers::new();
    for finding in findings.iter().filter(|finding| finding.level != Level::Warns) {
        let Some(subject) = finding.subject.as_deref().filter(|name| subjects.contains(name))
        else {
            continue;
        };
        if LEFT_TO_REVIEW.contains(&finding.rule) || NOT_IMPORTED.contains(&finding.rule) {
            let text = format!("review this, which fails `lint`: {}", finding.message);
            draft.notes.push(Remark::new(subject, text));
        } else if finding.rule != "exception-current" {
            waivers.entry(finding.rule).or_default().insert(subject);
        }
    }
    let added = trial.sources.files.split_off(target.sources.files.len());
    let mut server = trial.sources.files.swap_remove(target.server);
    if !waivers.is_empty() {
        let exceptions =
            Node::map([("exceptions", waivers::entries(&waivers, reason_for_exception))]);
        server.text = insert::merged(&server.text, &exceptions, &server.path)?;
    }
    // A note on a definition that was given up, or never needed, would only distract.
    let is_defined = |name: &str| {
        draft.types.new.contains_key(name) || draft.skipped.iter().any(|each| each.subject == name)
    };
    let mut seen = HashSet::new();
    draft.notes.retain(|note| {
        (subjects.contains(&*note.subject) || !is_defined(&note.subject))
            && seen.insert((note.subject.clone(), note.text.clone()))
    });
    let is_changed = target.is_new || server.text != target.sources.files[target.server].text;
    Ok(Plan {
        server: is_changed.then_some(server),
        files: added.into_iter().map(|file| (file.path, file.text)).collect(),
        imported: draft.tools.into_iter().map(|tool| tool.name).collect(),
        present: draft.present,
        skipped: draft.skipped,
        notes: draft.notes,
        exceptions: waivers.len(),
    })
}
