spec_version: 1
name: conformance-server
title: Conformance fixtures
description: Offers the tools, resources and prompts that the official conformance suite calls.
audience: Maintainers of toolcharter.
transports: [stdio, http, sse]
distribution:
  install: cargo build -p conformance-server
  update: git pull && cargo build -p conformance-server
use_cases:
  conformance: Check the protocol engine.
permissions:
  fixtures:read: Read fixed test data.
refusals:
  codes:
    intended_failure: This tool intentionally returns an error for testing.
exceptions:
  - rule: schema-portable
    subject: json_schema_2020_12_tool
    reason: The suite checks that these keywords are published as written.
    review_by: 2099-01-01
  - rule: parameter-described
    subject: json_schema_2020_12_tool
    reason: The suite dictates this schema.
    review_by: 2099-01-01
