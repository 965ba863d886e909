name: get_hook
title: Get a hook
description: Fetches one hook by its id.
use_cases: [api]
permissions: [read]
effect: read
input:
  required: [id]
  properties:
    id: { type: string, description: Its id. }
    fields: { type: array, description: Sent in the query., items: { type: string } }
    trace: { type: string, description: Sent as a header. }
output:
  required: [id]
  properties:
    id: { type: string }
    target: { type: string }
http:
  method: GET
  path: /hooks/{id}
  headers: { X-Trace: "{{ trace }}" }
  refusals: { 410: no_such_note }
---
name: edit_hook
title: Edit a hook
description: Changes the fields that are given.
use_cases: [api]
permissions: [write]
effect: write
side_effects: [Events go to the new target.]
input:
  required: [id]
  properties:
    id: { type: string, description: Its id. }
    paused: { type: boolean, description: Whether it rests. }
    target: { type: string, description: Where events go. }
http:
  method: PATCH
  path: /{settings.stage}/hooks/{id}
  body:
    type: probe
    active: "{{ not paused }}"
    config: { url: "{{ target }}" }
---
name: copy_hook
title: Copy a hook
description: Reads one hook, and posts it again.
use_cases: [api]
permissions: [write]
effect: write
side_effects: [A second hook exists.]
input:
  required: [id]
  properties:
    id: { type: string, description: Its id. }
