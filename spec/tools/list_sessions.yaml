name: list_sessions
title: List sessions
description: Lists every session of the served folder with its pinned files, oldest first.
use_cases: [keep-sessions]
permissions: [store:read]
effect: read
output:
  type: object
  required: [sessions]
  properties:
    sessions: { type: array, description: The sessions., items: { $ref: Session } }
refusals: [store_unavailable]
examples:
  - arguments: {}
