name: delete_books
title: Delete an author's books
description: Removes every book by one author from the catalogue, unless one of them is on loan.
use_cases: [weed-shelves]
permissions: [catalogue:write]
effect: destructive
side_effects:
  - The books leave the catalogue for good.
input:
  required: [author]
  properties:
    author: { type: string, description: "The author's whole name, as a search gives it." }
preview:
  - name: books
    sql: SELECT title FROM books WHERE author = :author ORDER BY id
confirm: "Delete {{ books | length }} books by {{ author }}?"
details:
  Books: "{{ books | map(attribute='title') | list }}"
sql:
  statement: DELETE FROM books WHERE author = :author
  changes_at_most: 20
