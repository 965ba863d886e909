//! Which of a person's credentials a definition works with.

use toolcharter_common::manifest::{Action, Binding, Content, Manifest, Resource, Setting, Tool};
use toolcharter_common::template::{Template, Variable};

#[derive(Default)]
pub struct Needs {
    /// Those that are `per_caller`. A call goes on without one that is optional.
    pub(super) settings: Vec<Setting>,
    /// Whether one of its requests carries the token of `api.oauth`.
    pub(super) token: bool,
}

impl Needs {
    pub fn of_tool(tool: &Tool, manifest: &Manifest) -> Self {
        if tool.has_handler() {
            return Self::of_handler(manifest);
        }
        let mut needs = Self::default();
        if let Some(binding) = &tool.http {
            needs.add_request(binding, manifest);
        }
        for step in tool.all_steps() {
            needs.add_action(&step.action, manifest);
        }
        needs
    }

    pub fn of_resource(resource: &Resource, manifest: &Manifest) -> Self {
        let mut needs = Self::default();
        match &resource.content {
            Content::Handler => return Self::of_handler(manifest),
            Content::Http(binding) => needs.add_request(binding, manifest),
            Content::Step(step) => needs.add_action(&step.action, manifest),
            Content::Text(_) | Content::Template(_) | Content::Base64(_) => {}
        }
        needs
    }

    /// Nothing says what a handler will use, so it has all, as it would on stdio.
    fn of_handler(manifest: &Manifest) -> Self {
        let token = manifest.api.as_ref().is_some_and(|api| api.sends_oauth_token(None));
        Self { settings: manifest.per_caller_settings().cloned().collect(), token }
    }

    /// For prompts, completions and lists, which hosts ask for unbidden: they get what there is, and
    /// send nobody to a page.
    pub fn of_what_there_is(manifest: &Manifest) -> Self {
        let optional = |setting: &Setting| Setting { optional: true, ..setting.clone() };
        Self { settings: manifest.per_caller_settings().map(optional).collect(), token: false }
    }

    fn add_action(&mut self, action: &Action, manifest: &Manifest) {
        match action {
            Action::Http(binding) => self.add_request(binding, manifest),
            other => self.add_templates(other.templates().into_iter(), manifest),
        }
    }

    fn add_request(&mut self, binding: &Binding, manifest: &Manifest) {
        let Some(api) = &manifest.api else { return };
        let named = binding.credentials.as_deref();
        self.token |= api.sends_oauth_token(named);
        self.add_templates(binding.templates().chain(api.templates_sent(named)), manifest);
        self.add(manifest, |name| binding.path.contains(&format!("settings.{name}}}")));
    }

    fn add_templates<'t>(
        &mut self,
        templates: impl Iterator<Item = &'t Template>,
        manifest: &Manifest,
    ) {
        for read in templates.flat_map(Template::reads) {
            self.add(manifest, |name| {
                read.variable == Variable::AllSettings || read.setting() == Some(name)
            });
        }
    }

    fn add(&mut self, manifest: &Manifest, is_read: impl Fn(&str) -> bool) {
        for setting in manifest.per_caller_settings().filter(|setting| is_read(&setting.name)) {
            if !self.settings.iter().any(|known| known.name == setting.name) {
                self.settings.push(setting.clone());
            }
        }
    }
}
