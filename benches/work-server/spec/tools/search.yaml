name: search
title: Search the index
description: Finds the documents that match a query, and counts them.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [query, mode]
  properties:
    query: { type: string, description: Words to look for. }
    limit: { type: integer, minimum: 1, maximum: 100, default: 10, description: Most results to return. }
    mode: { type: string, enum: [fast, balanced, thorough], description: How hard to look. }
    tags: { type: array, items: { type: string }, description: Labels that a result must have. }
output:
  type: object
  required: [query, count, mode]
  properties:
    query: { type: string, description: The words that were looked for. }
    count: { type: integer, minimum: 0, description: How many results there are. }
    mode: { type: string, enum: [fast, balanced, thorough], description: How hard it looked. }
examples:
  - arguments: { query: rust, mode: fast }
    expect: { output: { query: rust, count: 10, mode: fast } }
