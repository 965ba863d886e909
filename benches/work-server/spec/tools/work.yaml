name: list_records
title: List records
description: Returns the newest records of the API.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [count]
  properties:
    count: { type: integer, minimum: 1, description: How many to return. }
output:
  type: object
  required: [records]
  properties:
    records:
      type: array
      items:
        type: object
        required: [id, name, region, is_active]
        properties:
          id: { type: integer }
          name: { type: string }
          region: { type: string }
          is_active: { type: boolean }
http: { method: GET, path: /records }
---
name: add_record
title: Add a record
description: Adds one record through the API.
use_cases: [measure]
permissions: [records:write]
effect: write
side_effects: [The API has one more record.]
input:
  type: object
  required: [name]
  properties:
    name: { type: string, description: Its name. }
output: { type: object, required: [id], properties: { id: { type: integer } } }
http: { method: POST, path: /records }
---
name: list_books
title: List books
description: Returns the first books of the database.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [count]
  properties:
    count: { type: integer, minimum: 1, description: How many to return. }
output:
  type: array
  items:
    type: object
    required: [id, title, author, year]
    properties:
      id: { type: integer }
      title: { type: string }
      author: { type: string }
      year: { type: integer }
sql: SELECT id, title, author, year FROM books ORDER BY id LIMIT :count
