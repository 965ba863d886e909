spec_version: 1
name: signpost
description: Moves a signpost.
audience: People who put up signs.
distribution: { install: cargo install signpost, update: cargo install --force signpost }
use_cases: { move: Move a sign. }
permissions: { "signs:write": Change signs. }
refusals:
  prefixes: { input: "Fix:", confirmation: "Ask first:", server: "Declined:" }
api: { base_url: "http://127.0.0.1:1" }
