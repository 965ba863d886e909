name: book
title: "A book"
description: One book.
use_cases: [browse]
permissions: [books:read]
uri: library://books/{id}{?format}
variables:
  id: { description: Id of the book., complete: true }
  format: { description: How to show it., values: [json, text, bytes] }
list: true
refusals: [no_book]
---
name: news
description: The library's news.
uri: library://news
mime_type: text/plain
---
name: rules
description: The library's rules.
uri: library://rules
mime_type: text/markdown
file: rules.md
---
name: sign
description: The sign on a shelf.
uri: library://signs/{+item}
variables:
  item: { description: The shelf. }
text: "Shelf {{ item }} of {{ settings.rows }}"
---
name: entry
description: An entry of the catalog.
uri: library://entries/{status}
variables:
  status: { description: The entry's status. }
mime_type: application/json
http:
  method: GET
  path: /entries
  query: { status: "{{ status }}" }
  headers: { X-Reader: library }
  refusals: { 404: no_book }
