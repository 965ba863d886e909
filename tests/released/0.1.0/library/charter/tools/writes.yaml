name: lend_book
title: Lend a book
description: Lends one book.
use_cases: [lend]
permissions: [books:write]
effect: write
side_effects: [The book leaves the shelf.]
confirm: "Lend {{ id }} for {{ _args['loan-days'] }} days from {{ settings.public_url }}?"
refusals: [no_book]
input:
  required: [id]
  properties:
    id: { type: string, description: Id of the book. }
    loan-days: { type: integer, description: For how long., default: 14 }
    pin: { type: string, description: The reader's PIN., writeOnly: true }
output: { $ref: Book }
examples:
  - arguments: { id: emma }
---
name: mark_seen
title: Mark the news as seen
description: Marks the library's news as seen.
use_cases: [browse]
permissions: [books:write]
effect: write
side_effects: [The news is no longer new.]
confirm: false
output: { $ref: Result }
---
name: sync_book
title: Update a catalog entry
description: Updates a book in the catalog, through the API client.
use_cases: [lend]
permissions: [books:write]
effect: write
side_effects: [The catalog changes.]
confirm: true
refusals: [no_book]
input:
  required: [id]
  properties:
    id: { type: string, description: Id of the book. }
