//! The sections on each tool, resource and prompt.

use super::fields::field_rows;
use super::{Manual, codes};
use crate::emit::markdown::{code, text};
use crate::model::{About, Argument, Tool};
use toolcharter_common::manifest::TaskMode;

impl Manual<'_> {
    pub(super) fn tools(&mut self) {
        if !self.spec.tools.is_empty() {
            self.out.heading(2, "Tools");
        }
        self.spec.tools.iter().for_each(|tool| self.tool(tool));
    }

    fn definition(&mut self, about: &About, first: Vec<String>) {
        self.out.heading(3, &code(&about.name));
        self.out.block(
            about.title.as_ref().map_or(String::new(), |title| format!("**{}**", text(title))),
        );
        self.out.prose(about.description());
        let lists = [
            ("Use cases", &about.use_cases),
            ("Permissions", &about.permissions),
            ("Refuses with", &about.refusals),
        ];
        let lists = lists.into_iter().filter(|(_, ids)| !ids.is_empty());
        self.out.bullets(
            first.into_iter().chain(lists.map(|(label, ids)| format!("{label}: {}", codes(ids)))),
        );
    }

    fn tool(&mut self, tool: &Tool) {
        let mut facts =
            Vec::from_iter(tool.effect().map(|effect| format!("Effect: {}", effect.key())));
        facts.extend(
            tool.side_effects.iter().map(|effect| format!("Side effect: {}", text(effect))),
        );
        facts.extend(
            (!tool.aliases.is_empty())
                .then(|| format!("Also answers to: {}", codes(&tool.aliases))),
        );
        facts.extend(
            tool.preview
                .as_ref()
                .map(|_| "Shows you what it will hit, and holds the write to that".into()),
        );
        facts.extend(tool.task.map(|mode| match mode {
            TaskMode::Required => "Runs as a task, and only in a host that has those".into(),
            _ => "Runs as a task, in a host that has those".into(),
        }));
        facts.extend(tool.app.as_ref().map(|app| format!("Shows the app: {}", code(app))));
        facts.extend(tool.limits.named().into_iter().filter_map(|(name, limit)| {
            let limit = if limit? == 0 { "off".into() } else { limit?.to_string() };
            Some(format!("Its own {}: {limit}", code(name)))
        }));
        facts.extend(tool.steps().iter().map(|step| {
            let request = code(&step.action.label());
            if step.is_alone {
                return format!("Runs: {request}");
            }
            let conditions = [
                (step.when.is_some(), ", if needed"),
                (step.for_each.is_some(), ", for each item"),
                (step.until.is_some(), ", until it is done"),
            ];
            let how: String = conditions
                .iter()
                .filter_map(|(applies, words)| applies.then_some(*words))
                .collect();
            format!("Step {}: {request}{how}", code(&step.name))
        }));
        self.definition(&tool.about, facts);
        let schemas =
            [("Argument", Some(&tool.published.input)), ("Result", tool.published.output.as_ref())];
        for (label, schema) in schemas {
            let mut rows = Vec::new();
            schema.inspect(|schema| field_rows(self.spec.view(schema), "", 1, &mut rows));
            self.out.table([label, "Type", "Presence", "Meaning"], rows);
        }
        let calls =
            tool.examples.iter().filter(|example| example.refusal.is_none()).map(|example| {
                let quoted = example.arguments.to_json().replace('\'', "'\\''");
                format!("{} call {} '{quoted}'", self.manifest.name, tool.about.name)
            });
        let calls = calls.collect::<Vec<_>>().join("\n");
        if !calls.is_empty() {
            self.out.fenced("sh", &calls);
        }
    }

    fn arguments(&mut self, label: &str, arguments: &[Argument]) {
        let rows = arguments.iter().map(|argument| {
            let presence = if argument.required { "required" } else { "optional" };
            let meaning = text(argument.description.as_deref().unwrap_or(""));
            [code(&argument.name), presence.into(), meaning, codes(&argument.values)]
        });
        self.out.table([label, "Presence", "Meaning", "Suggestions"], rows);
    }

    pub(super) fn resources_and_prompts(&mut self) {
        if !self.spec.resources.is_empty() {
            self.out.heading(2, "Resources");
        }
        for resource in &self.spec.resources {
            let mut facts = vec![format!("URI: {}", code(&resource.uri))];
            facts.extend(
                resource.mime_type.as_ref().map(|mime_type| format!("Type: {}", code(mime_type))),
            );
            self.definition(&resource.about, facts);
            self.arguments("Variable", &resource.variables);
        }
        if !self.spec.prompts.is_empty() {
            self.out.heading(2, "Prompts");
        }
        for prompt in &self.spec.prompts {
            self.definition(&prompt.about, Vec::new());
            self.arguments("Argument", &prompt.arguments);
        }
    }
}
