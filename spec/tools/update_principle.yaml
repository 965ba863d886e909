name: update_principle
title: Reword a principle
description: Replaces the wording of an existing coding standard, which keeps its name and place.
use_cases: [keep-principles]
permissions: [store:write]
effect: destructive
idempotent: true
side_effects:
  - The former text is lost for good.
confirm: Replace the text of the principle {{ name }}?
preview: true
input:
  type: object
  required: [name, text]
  properties:
    name: { $ref: Name, description: The principle to change. }
    text: { type: string, description: Its new wording., minLength: 1, maxLength: 4000 }
output: { $ref: Principle }
refusals: [principle_not_found, store_unavailable]
