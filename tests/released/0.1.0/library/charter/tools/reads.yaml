name: find_books
title: Find books
description: Finds the books in the first rows of the shelves.
<<: &browsing
  use_cases: [browse]
  permissions: [books:read]
effect: read
idempotent: true
open_world: false
aliases: [search_books]
refusals: [too_many_rows]
input:
  properties:
    rows: { type: integer, description: How many rows., minimum: 0, default: 1 }
    branch: { type: string, description: The branch to search., x-mcp-header: Branch }
output: { type: array, items: { $ref: Book } }
examples:
  - arguments: { rows: 1 }
    expect: { contains: dune, output: { items: [{ id: dune }] } }
  - arguments: { rows: 4 }
  - arguments: { rows: 99 }
    expect: { refusal: too_many_rows }
  - arguments: { rows: 0 }
    expect: { refusal: "Needs:" }
---
name: describe_card
title: Describe a card
description: Describes a catalog card, field by field.
use_cases: [browse]
permissions: [books:read]
effect: read
publish: verbatim
input:
  required: [mode, place, year, copies, price, rare, tags, book, shelved]
  additionalProperties: true
  properties:
    mode: { type: string, description: How much to say., enum: [brief, in-full] }
    place: { $ref: Place }
    year: { type: integer, description: When it appeared. }
    copies: { type: integer, description: How many there are., format: uint32 }
    price: { type: number, description: What it cost. }
    rare: { type: boolean, description: Whether it is rare. }
    tags: { type: array, description: Its tags., items: { $ref: "#/$defs/tag" } }
    book: { $ref: Book }
    shelved: { type: [string, "null"], description: When it was shelved., format: date }
    note: { type: [string, "null"], description: A note; null clears it. }
    counts: { type: object, description: Loans by year., additionalProperties: { type: integer } }
    pin: { type: string, description: The reader's PIN., writeOnly: true }
    code: { type: [string, integer], description: Its class. }
    anything: { description: Any value. }
    type: { type: string, description: Its binding., default: paper }
    printRun: { $ref: "#run" }
  $defs:
    tag: { type: string, pattern: "^[a-z]+$" }
    run: { $anchor: run, type: integer, description: How many were printed. }
output: { type: string }
---
name: show_settings
title: Show the settings
description: Shows the settings that the server was started with.
use_cases: [browse]
permissions: [books:read]
effect: read
output: { type: object, additionalProperties: { type: string } }
---
name: show_cover
title: Show a cover
description: Shows a cover as every kind of content block.
use_cases: [browse]
permissions: [books:read]
effect: read
---
name: ask_reader
title: Ask the reader
description: Asks the reader or their client one kind of question.
use_cases: [browse]
permissions: [books:read]
effect: read
input:
  required: [about]
  properties:
    about: { type: string, description: What to ask., enum: [form, sample, roots] }
---
name: check_shelves
title: Check the shelves
description: Checks the shelves, and ends in the chosen way.
use_cases: [browse]
permissions: [books:read]
effect: read
input:
  required: [ending]
  properties:
    ending:
      type: string
      description: How it ends.
      enum: [report, wait, error, internal, unwritten, panic, large]
---
# A name that a later release may want for a method of its own.
name: preview_lend_book
title: Preview a loan
description: Shows what a loan would be.
use_cases: [lend]
permissions: [books:read]
effect: read
