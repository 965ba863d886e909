name: recommend
title: Recommend a book
description: Asks for a recommendation.
arguments:
  item: { description: A book that was liked., required: true }
  answer: { description: The kind of answer., values: [short, long] }
messages:
  - text: "What is like {{ item }}?{% if answer %} Be {{ answer }}.{% endif %}"
  - { role: assistant, text: Let me look. }
---
name: discuss
description: Starts a discussion of a book.
arguments:
  id: { description: Id of the book., required: true, complete: true }
  tone: { description: The tone. }
refusals: [no_book]
