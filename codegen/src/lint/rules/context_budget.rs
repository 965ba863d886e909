use crate::finding::Level;
use crate::lint::{Check, Concern, Rule};
use crate::model::{Knowledge, Tool};

pub const RULE: Rule = Rule {
    id: "context-budget",
    guidance: None,
    level: Level::Warns,
    concern: Concern::Breakage,
    needs: Knowledge::Published,
    summary: "The list of tools fits a budget of tokens.",
    reason: "Most hosts put every tool's name, description and input schema into each request, before \
        the user has said a word. The estimate is one token for four bytes. Set the budgets \
        under `lint` in `server.yaml`, or with `--token-budget` and `--tool-token-budget`.",
    bad: "# server.yaml
lint: { tool_token_budget: 30 }
# tools/example.yaml
description: >-
  Lists deliveries. A delivery is the act of delivering an event, and it has been part of
  the product since the first version.",
    good: "# server.yaml
lint: { tool_token_budget: 30 }
# tools/example.yaml
description: Lists deliveries, newest first.",
    check: Some(check),
};

const TOKENS_IN_ALL: usize = 20_000;
const TOKENS_A_TOOL: usize = 2_000;

fn check(cx: &mut Check) {
    let (spec, demands) = (cx.spec, &cx.spec.server.demands);
    let each = demands.tool_token_budget.unwrap_or(TOKENS_A_TOOL);
    for tool in spec.tools.iter().filter(|tool| tokens(tool) > each) {
        let name = &tool.about.name;
        cx.report(
            name,
            name.span,
            format!("`{name}` costs about {} tokens, and the budget is {each}", tokens(tool)),
        )
        .help("shorten its descriptions, or drop rare arguments");
    }
    let (total, budget) = (
        spec.tools.iter().map(tokens).sum::<usize>(),
        demands.token_budget.unwrap_or(TOKENS_IN_ALL),
    );
    if let Some(largest) =
        spec.tools.iter().max_by_key(|tool| tokens(tool)).filter(|_| total > budget)
    {
        let name = &largest.about.name;
        cx.report(
            &spec.server.name,
            name.span,
            format!("the tools cost about {total} tokens, and the budget is {budget}"),
        )
        .help(format!(
            "serve fewer, or trim the largest: `{name}` costs about {}",
            tokens(largest)
        ));
    }
}

pub fn tokens(tool: &Tool) -> usize {
    (tool.about.name.len() + tool.published_description().len() + tool.published.input_bytes)
        .div_ceil(toolcharter_common::limits::BYTES_A_TOKEN)
}
