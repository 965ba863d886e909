spec_version: 1
name: bench-server
description: Answers searches and record lookups with fixed data.
audience: Developers who measure the speed of MCP servers.
transports: [stdio, http]

distribution:
  install: cargo install --locked --path benches/bench-server
  update: git pull && cargo install --locked --force --path benches/bench-server

use_cases:
  measure: Measure what a call costs.

permissions:
  records:read: Read the records.

limits:
  calls_per_second: 0
