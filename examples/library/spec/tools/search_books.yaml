name: search_books
title: Search the catalogue
description: Finds the books whose title or author contains some words, oldest first.
use_cases: [find-books, weed-shelves]
permissions: [catalogue:read]
effect: read
input:
  required: [words]
  properties:
    words: { type: string, description: Part of a title or of an author's name. }
    limit: { type: integer, minimum: 1, maximum: 100, default: 20, description: The most books to give. }
sql: |
  SELECT id, title, author, year, id IN (SELECT book FROM loans) AS is_on_loan
  FROM books
  WHERE instr(lower(title || ' ' || author), lower(:words))
  ORDER BY year
  LIMIT :limit
output:
  type: array
  items:
    required: [id, title, author, year, is_on_loan]
    properties:
      id: { type: integer }
      title: { type: string }
      author: { type: string }
      year: { type: integer }
      is_on_loan: { type: boolean }
examples:
  - arguments: { words: shelley }
    expect: { contains: Frankenstein }
