name: get_report
title: Get the report
description: Fetches the report, whole.
use_cases: [relay]
permissions: [read]
effect: read
output: { type: object }
http: { method: GET, path: /report }
---
name: post_rows
title: Post rows
description: Sends rows to the API.
use_cases: [relay]
permissions: [write]
effect: write
side_effects: [The API keeps the rows.]
confirm: Post {{ rows | length }} rows?
input:
  required: [rows]
  properties:
    rows: { type: array, description: Any values., items: {} }
http: { method: POST, path: /rows }
---
name: count_rows
title: Count rows
description: Counts the rows that it is given.
use_cases: [relay]
permissions: [read]
effect: read
input:
  required: [rows]
  properties:
    rows: { type: array, description: Any values., items: {} }
    from:
      description: A schema that allows more than its Rust type holds.
      anyOf: [{ type: boolean }, { type: integer, anyOf: [{ minimum: 0 }, { maximum: -5 }] }]
---
name: leak_key
title: Leak the key
description: Puts the API's key wherever a careless handler could.
use_cases: [relay]
permissions: [read]
effect: read
input:
  required: [through]
  properties:
    through: { type: string, description: The way out., enum: [content, image, refusal, question] }
---
name: search_rows
title: Search rows
description: Finds rows, through a binding.
use_cases: [relay]
permissions: [read]
effect: read
http: { method: POST, path: /search }
---
name: search_rows_by_hand
title: Search rows by hand
description: Finds rows, through a handler that makes the request itself.
use_cases: [relay]
permissions: [read]
effect: read
---
name: describe_caller
title: Describe the caller
description: Tells what a handler knows of its caller.
use_cases: [relay]
permissions: [read]
effect: read
