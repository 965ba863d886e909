name: create_principle
title: Create a principle
description: Saves a new coding standard of the user's under a name.
use_cases: [keep-principles]
permissions: [store:write]
effect: write
side_effects:
  - Every later `distill` result carries the text.
confirm: Add the principle {{ name }}?
input:
  type: object
  required: [name, text]
  properties:
    name: { $ref: Name, description: A name that no other principle has. }
    text: { type: string, description: The standard itself., minLength: 1, maxLength: 4000 }
output: { $ref: Principle }
refusals: [principle_exists, store_unavailable]
