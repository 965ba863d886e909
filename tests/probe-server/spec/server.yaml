spec_version: 1
name: probe-server
title: Probe
description: Keeps notes in memory, and misbehaves on request.
audience: Maintainers of toolcharter.
transports: [stdio, http, sse]
distribution:
  install: cargo build -p probe-server
  update: git pull && cargo build -p probe-server
use_cases:
  notes: Keep notes.
  faults: Provoke faults.
  api: Call an API.
permissions:
  read: Read anything.
  write: Change anything.
refusals:
  codes:
    no_such_note: { message: There is no such note., not_found: true }
settings:
  stage: { description: Where the notes are kept., default: staging }
  api_url: { description: Address of the API., default: "http://127.0.0.1:9/v1" }
  api_key: { description: Key of the API., secret: true }
api:
  base_url: "{{ settings.api_url }}"
  headers: { Authorization: "Bearer {{ settings.api_key }}" }
limits:
  message_bytes: 1048576
  result_bytes: 262144
  call_seconds: 3
  calls_per_second: 0
  calls_in_flight: 64
  page_size: 4
