# `item`, `answer`, `status`, `cursor` and `next_cursor` are names that a later release may want.
name: get_entry
title: Get a catalog entry
description: Gets one entry of the catalog.
use_cases: [browse]
permissions: [books:read]
effect: read
open_world: true
input:
  required: [item]
  properties:
    item: { type: string, description: Path of the entry. }
    cursor: { type: string, description: Where to go on. }
output:
  properties:
    id: { type: string, description: Id of the entry. }
    next_cursor: { type: string, description: Where it goes on. }
http:
  method: GET
  path: /{settings.public_url}/entries/{+item}
  refusals: { 404: no_book }
---
name: review_book
title: Review a book
description: Adds a review to the catalog.
use_cases: [lend]
permissions: [books:write]
effect: write
side_effects: [The review is public.]
confirm: "Answer {{ answer }} on {{ item }}, as {{ status }}?"
input:
  required: [item, answer, status]
  properties:
    item: { type: string, description: Id of the book. }
    answer: { type: integer, description: The stars. }
    status: { type: string, description: The review's status. }
    cursor: { type: string, description: The page. }
http:
  method: POST
  path: /books/{item}/reviews
  query: { status: "{{ status }}" }
  headers: { X-Item: "{{ item }}" }
  body: { stars: "{{ answer }}", page: "{{ cursor }}", kind: review }
---
name: discard_book
title: Discard a book
description: Discards one book for good.
use_cases: [lend]
permissions: [books:write]
effect: destructive
side_effects: [The book is gone.]
input:
  required: [id, reasons]
  properties:
    id: { type: string, description: Id of the book. }
    reasons: { type: array, description: Why., items: { type: string } }
http:
  method: PUT
  path: /discarded/{id}
  form: { reason: "{{ reasons }}" }
