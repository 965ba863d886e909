//! One file a rule, with its explanation and the examples that its test runs.

mod annotations_consistent;
mod boolean_polarity;
mod bounds_satisfiable;
pub mod context_budget;
mod credential_output;
mod description_commands;
mod description_declarative;
mod description_informative;
mod distribution_stated;
mod effect_matches;
mod exception_current;
mod format_checked;
mod format_known;
mod hidden_unicode;
mod host_limits;
mod injected_instructions;
mod instructions_complete;
mod method_matches_effect;
mod no_personal_data;
pub mod no_secrets;
mod parameter_described;
mod path_variables;
mod permissions_named;
mod question_informative;
mod refusal_prefixes;
mod required_exists;
pub mod schema_portable;
mod schema_size;
mod schema_typed;
mod schema_valid;
mod script_fixed;
mod side_effects_stated;
mod spec_format;
mod template_variables;
mod title_imperative;
mod tools_distinct;
mod unused_declaration;
mod use_cases_named;
mod write_confirmed;
mod yaml_comment;
mod yaml_syntax;

mod declared;
mod wording;

use super::Rule;

// The seven guidance rules.
const INSTRUCTIONS: &str = "pass-server-instructions-at-initialize";
const DESCRIPTIONS: &str = "write-one-tool-description-for-one-decision";
const SCOPE: &str = "scope-each-tool-to-named-use-cases";
const CONFIRMATION: &str = "confirm-every-writing-tool";
const SECRETS: &str = "exclude-secrets-and-personal-data";
const DISTRIBUTION: &str = "state-the-distribution-and-update-path";
const REFUSALS: &str = "state-the-refusing-side-on-each-refusal";

pub const RULES: &[&Rule] = &[
    &instructions_complete::RULE,
    &title_imperative::RULE,
    &description_declarative::RULE,
    &description_commands::RULE,
    &boolean_polarity::RULE,
    &side_effects_stated::RULE,
    &effect_matches::RULE,
    &use_cases_named::RULE,
    &permissions_named::RULE,
    &write_confirmed::RULE,
    &question_informative::RULE,
    &method_matches_effect::RULE,
    &script_fixed::RULE,
    &no_secrets::RULE,
    &no_personal_data::RULE,
    &distribution_stated::RULE,
    &refusal_prefixes::RULE,
    &exception_current::RULE,
    &yaml_syntax::RULE,
    &yaml_comment::RULE,
    &spec_format::RULE,
    &schema_valid::RULE,
    &schema_size::RULE,
    &template_variables::RULE,
    &path_variables::RULE,
    &host_limits::RULE,
    &schema_portable::RULE,
    &parameter_described::RULE,
    &description_informative::RULE,
    &tools_distinct::RULE,
    &annotations_consistent::RULE,
    &required_exists::RULE,
    &bounds_satisfiable::RULE,
    &format_known::RULE,
    &format_checked::RULE,
    &hidden_unicode::RULE,
    &injected_instructions::RULE,
    &credential_output::RULE,
    &unused_declaration::RULE,
    &context_budget::RULE,
    &schema_typed::RULE,
];
