name: list_principles
title: List principles
description: Returns the user's coding standards, in the order in which `distill` carries them.
use_cases: [keep-principles]
permissions: [store:read]
effect: read
output:
  type: object
  required: [principles]
  properties:
    principles: { type: array, description: The principles., items: { $ref: Principle } }
refusals: [store_unavailable]
examples:
  - arguments: {}
