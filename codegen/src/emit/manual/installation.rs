//! How to get the server, and add it to a host.

use super::Manual;
use crate::emit::markdown::code;
use toolcharter_common::hosts::{Host, Launch};
use toolcharter_common::manifest::Transport;

impl Manual<'_> {
    pub(super) fn installation(&mut self) {
        let (name, distribution) = (&self.manifest.name, &self.spec.server.distribution);
        self.out.heading(2, "Install and update");
        self.packages();
        for (label, steps) in
            [("To install:", &distribution.install), ("To update:", &distribution.update)]
        {
            if let Some(steps) = steps {
                self.out.block(label);
                self.out.fenced("text", steps);
            }
        }
        let ways = self.manifest.transports.iter().map(|transport| match transport {
            Transport::Stdio => format!("`{name}` serves on stdio."),
            Transport::Http => {
                format!("`{name} --http` serves Streamable HTTP at `http://127.0.0.1:8080/mcp`.")
            }
            Transport::Sse => {
                format!("`{name} --sse` serves HTTP+SSE at `http://127.0.0.1:8080/sse`.")
            }
        });
        self.out.bullets(ways);
        // A spec states its version when it has no crate, and so no binary of its own.
        if self.spec.server.version.is_some() && !self.spec.has_handlers() {
            self.out.block(format!(
                "Without a build, write `toolcharter serve SPEC --` wherever this page runs `{name}`."
            ));
        }
        if !self.manifest.transports.contains(&Transport::Stdio) {
            return;
        }
        self.out.block(format!(
            "`{name} install HOST` adds it to a host, with the binary's full path:"
        ));
        let (secrets, open): (Vec<_>, Vec<_>) =
            self.manifest.settings.iter().partition(|setting| setting.secret);
        let required = open.iter().filter(|setting| setting.is_required());
        let launch = Launch {
            command: name.clone(),
            args: required
                .flat_map(|setting| [format!("--{}", setting.flag()), setting.name.to_uppercase()])
                .collect(),
            secrets: secrets
                .iter()
                .filter(|setting| setting.is_required())
                .map(|setting| setting.env.clone())
                .collect(),
            ..Launch::default()
        };
        for host in Host::ALL {
            self.out.block(format!("`{}`, in `{}`:", host.key(), host.file()));
            self.out.fenced(
                if host == Host::Codex { "toml" } else { "json" },
                &host.snippet(name, &host.entry(&launch)),
            );
            self.out.block(host.advice_on_secrets(&launch).unwrap_or_default());
        }
    }

    fn packages(&mut self) {
        let distribution = &self.spec.server.distribution;
        let npm = distribution.npm.as_ref().map(|name| {
            [
                "npm".into(),
                format!("npx -y {name}"),
                format!("npm install -g {name}"),
                format!("npm install -g {name}@latest"),
            ]
        });
        let pypi = distribution.pypi.as_ref().map(|name| {
            [
                "PyPI".into(),
                format!("uvx {name}"),
                format!("uv tool install {name}"),
                format!("uv tool upgrade {name}"),
            ]
        });
        let image = distribution.image.as_ref().map(|name| {
            let required = self.manifest.settings.iter().filter(|setting| setting.is_required());
            let mut options: String =
                required.map(|setting| format!(" -e {}", setting.env)).collect();
            if !self.manifest.transports.contains(&Transport::Stdio) {
                options.push_str(" -e TOOLCHARTER_HTTP_TOKEN -p 127.0.0.1:8080:8080");
            }
            let pull = format!("docker pull {name}");
            ["Container".into(), format!("docker run -i --rm{options} {name}"), pull.clone(), pull]
        });
        let rows = [npm, pypi, image].into_iter().flatten();
        let rows = rows
            .map(|[from, run, install, update]| [from, code(&run), code(&install), code(&update)]);
        if distribution.names_a_package() {
            self.out.table(["From", "Run", "Install", "Update"], rows);
        }
    }
}
