name: misbehave
title: Provoke a fault
description: Does what a careless handler would.
use_cases: [faults]
permissions: [read]
effect: read
input:
  required: [how]
  properties:
    how:
      type: string
      description: The fault.
      enum: [panic, error, print, sleep, wait, block, break_schema, flood, report]
    size: { type: integer, description: Milliseconds or bytes., minimum: 0, default: 0 }
    text: { type: string, description: What a panic or a print says., default: "" }
output:
  required: [text]
  properties:
    text: { type: string, minLength: 1 }
---
name: interview
title: Ask the person
description: Asks for a name, and returns it with a sound and a link.
use_cases: [faults]
permissions: [read]
effect: read
