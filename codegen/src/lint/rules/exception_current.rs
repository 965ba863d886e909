use crate::finding::Level;
use crate::lint::{Concern, Rule};
use crate::model::Knowledge;

pub const RULE: Rule = Rule {
    id: "exception-current",
    guidance: None,
    level: Level::Fails,
    concern: Concern::Upkeep,
    needs: Knowledge::Published,
    summary: "Every exception is in use, and not overdue.",
    reason: "An exception is a debt with a date. One that covers no finding would hide the next one. \
        A build only warns, so that a released server still installs next year.",
    bad: "# server.yaml
exceptions:
  - rule: title-imperative
    subject: list_deliveries
    reason: Hosts have saved approvals under the old title.
    review_by: 2020-01-31
# tools/example.yaml
title: Deliveries",
    good: "# server.yaml
exceptions:
  - rule: title-imperative
    subject: list_deliveries
    reason: Hosts have saved approvals under the old title.
    review_by: 2999-01-31
# tools/example.yaml
title: Deliveries",
    check: None,
};
