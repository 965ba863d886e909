name: note
title: Note
description: One note, by its text.
use_cases: [notes]
permissions: [read]
uri: notes://by-text/{text}
variables:
  text: { description: The note., complete: true }
mime_type: text/plain
list: true
refusals: [no_such_note]
