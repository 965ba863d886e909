spec_version: 1
name: library
title: Lending library
description: Keeps the books of a lending library.
audience: People who lend books.
instructions: Ids come from `find_books`.
transports: [stdio, http, sse]
distribution:
  install: cargo install library
  update: cargo install --force library
  registry_name: com.example/library
  bundle_url: https://example.com/library/{version}/{file}
use_cases:
  browse: Find a book.
  lend: Lend a book.
permissions:
  books:read: Read the catalog.
  books:write: Change the catalog.
refusals:
  codes:
    no_book: { message: There is no such book., not_found: true }
    # A name that a later release may want for a code of its own.
    too_many_rows: The shelves have fewer rows.
settings:
  api_url: { description: The catalog's address., default: "http://127.0.0.1:1" }
  api_key: { description: The catalog's key., secret: true, env: CATALOG_KEY }
  rows: { description: The rows of a shelf., type: integer, default: 5 }
  verbose: { description: Whether to say more., type: boolean, default: false }
  # Names that a later release may want for flags of its own.
  audit_log: { description: The ledger of loans., type: path, optional: true }
  public_url: { description: The library's home page., type: string, default: home }
  oauth_issuer: { description: Who issues library cards., optional: true }
api:
  base_url: "{{ settings.api_url }}"
  base_path: /v1
  headers: { Authorization: "Bearer {{ settings.api_key }}" }
  query: { rows: "{{ settings.rows }}" }
limits:
  message_bytes: 65536
  result_bytes: 32768
  calls_in_flight: 32
  call_seconds: 60
  calls_per_second: 0
  waiting_confirmations: 50
  http_sessions: 20
  page_size: 5
lint:
  hosts: [anthropic, claude-code, claude-desktop, codex, copilot-cli, cursor, gemini-cli, openai, opencode, vscode, other]
  token_budget: 30000
  tool_token_budget: 3000
exceptions:
  - rule: write-confirmed
    subject: mark_seen
    reason: A mark harms nothing.
    review_by: 2027-06-30
