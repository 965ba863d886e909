name: list_notes
title: List notes
description: Lists the notes, oldest first.
use_cases: [notes]
permissions: [read]
effect: read
aliases: [notes]
output: { type: array, items: { type: string } }
examples:
  - expect: { output: [] }
---
name: add_note
title: Add a note
description: Stores one note.
use_cases: [notes]
permissions: [read, write]
effect: write
side_effects: [The note is kept until the server stops.]
confirm: Add the note {{ text }}?
input:
  required: [text]
  properties:
    text: { type: string, description: The note. }
    pause: { type: integer, description: Milliseconds before it is stored., minimum: 0, default: 0 }
    passcode: { type: string, description: A secret., writeOnly: true }
examples:
  - arguments: { text: from an example }
    expect: { contains: Added }
---
name: echo
title: Echo the arguments
description: Returns its arguments as the handler got them.
use_cases: [notes]
permissions: [read]
effect: read
input: &arguments
  properties:
    count: { type: integer, description: A number., minimum: 1, maximum: 100, default: 10 }
    on: { type: boolean, description: A flag. }
    tags: { type: array, description: Words., items: { type: string } }
    due: { type: [string, "null"], description: A day or none. }
output: *arguments
examples:
  - arguments: { tags: [a, b] }
    expect: { output: { count: 10, tags: [b] } }
  - arguments: { count: 0 }
    expect: { refusal: "Needs:" }
