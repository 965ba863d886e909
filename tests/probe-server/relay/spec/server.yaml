spec_version: 1
name: relay-server
title: Relay
description: Passes on what an API answers, within the default limits.
audience: Maintainers of toolcharter.
transports: [stdio, http]
distribution:
  install: cargo build -p probe-server
  update: git pull && cargo build -p probe-server
use_cases:
  relay: Relay data.
permissions:
  read: Read anything.
  write: Change anything.
settings:
  api_url: { description: Address of the API., default: "http://127.0.0.1:9" }
  api_key: { description: Key of the API., secret: true, env: PROBE_SERVER_API_KEY }
  own_key: { description: The caller's own key., per_caller: true, optional: true }
api:
  base_url: "{{ settings.api_url }}"
  headers: { Authorization: "Bearer {{ settings.api_key }}" }
limits:
  calls_per_second: 0
exceptions:
  - rule: method-matches-effect
    subject: search_rows
    reason: The API takes a search as a POST.
    review_by: 2099-01-01
  - rule: method-matches-effect
    subject: search_rows_by_hand
    reason: The API takes a search as a POST.
    review_by: 2099-01-01
