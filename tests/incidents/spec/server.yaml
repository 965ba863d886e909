spec_version: 1
name: incidents
description: Keeps a team's incidents.
audience: People on call.
distribution: { install: cargo build -p incidents, update: git pull }
use_cases: { track: Follow incidents. }
permissions: { all: Read and change incidents. }
settings:
  token: { description: Any text. `broken` fails the start., secret: true, optional: true }
formats: check
rust:
  formats: { date: jiff::civil::Date, uuid: uuid::Uuid }
  types: { Incident: crate::Row, Ticket: crate::Ticket }
  derive: [schemars::JsonSchema, Eq]
