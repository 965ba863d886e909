name: delete_principle
title: Delete a principle
description: Removes a coding standard from later contexts, and returns it as it was.
use_cases: [keep-principles]
permissions: [store:write]
effect: destructive
side_effects:
  - The principle is lost for good.
confirm: Delete the principle {{ name }}?
preview: true
input:
  type: object
  required: [name]
  properties:
    name: { $ref: Name, description: The principle to delete. }
output: { $ref: Principle }
refusals: [principle_not_found, store_unavailable]
