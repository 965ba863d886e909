use crate::finding::Level;
use crate::lint::scripts::chosen_code;
use crate::lint::{Check, Concern, Rule};
use crate::model::Knowledge;

pub const RULE: Rule = Rule {
    id: "script-fixed",
    guidance: Some(super::SCOPE),
    level: Level::Fails,
    concern: Concern::Safety,
    needs: Knowledge::Spec,
    summary: "No argument is the script of a shell or an interpreter.",
    reason: "A value stays one word of a command, but `sh -c`, `python -c` and their like run that word \
        as code. The tool can then do anything, whatever its effect says. The same holds for a script \
        on `stdin`, and for the program that `env` or `sudo` starts. Keep the script fixed, and pass \
        the value after it or in `env`.",
    bad: r#"# tools/example.yaml
command: { run: [sh, -c, "grep -c {{ word }} deliveries.log"] }
input:
  required: [word]
  properties:
    word: { type: string, description: Text that a delivery holds. }"#,
    good: r#"# tools/example.yaml
command: { run: [sh, -c, 'grep -c -e "$1" deliveries.log', sh, "{{ word }}"] }
input:
  required: [word]
  properties:
    word: { type: string, description: Text that a delivery holds. }"#,
    check: Some(check),
};

fn check(cx: &mut Check) {
    for (name, command) in cx.spec.commands() {
        if let Some((part, program)) = chosen_code(command) {
            cx.report(name, part.span, format!("`{program}` would run a caller's value as code"))
                .help("keep the script fixed, and pass the value as a later word or in `env`");
        }
    }
}
