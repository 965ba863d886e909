spec_version: 1
name: work-server
description: Reads records from an API, and books from a database.
audience: Developers who measure the speed of MCP servers.
transports: [stdio, http]

distribution:
  install: cargo install --locked --path benches/work-server
  update: git pull && cargo install --locked --force --path benches/work-server

use_cases:
  measure: Measure what a call costs.

permissions:
  records:read: Read the records.
  records:write: Add records.

settings:
  api_url: { description: Address of the API. }
  books: { description: The SQLite file., type: path }

api:
  base_url: "{{ settings.api_url }}"

database:
  url: "sqlite:{{ settings.books }}"

limits:
  calls_per_second: 0
