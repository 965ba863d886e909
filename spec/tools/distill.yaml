name: distill
title: Distill context for a task
description: >-
  Returns the text of the most relevant code as one document that never exceeds a token budget.
  The user's principles and a session's pinned files come first. A file that does not fit gives its
  most relevant parts.
use_cases: [find-code, keep-sessions, keep-principles]
permissions: [files:read, store:read]
effect: read
input:
  type: object
  required: [prompt]
  properties:
    prompt:
      type: string
      description: The task, in words. Names of functions and files help.
      minLength: 1
      maxLength: 100000
    path: { type: string, description: The folder or file to search., default: . }
    mode:
      type: string
      description: >-
        `fast` matches words only. `balanced` adds imports and git history. `thorough` also brings
        in what the best files import.
      enum: [fast, balanced, thorough]
      default: balanced
    max_tokens:
      type: integer
      description: The budget for `context`, in tokens of `o200k_base`.
      minimum: 1
      maximum: 500000
      default: 8000
    format:
      type: string
      description: The markup of `context`.
      enum: [markdown, xml, json, html]
      default: markdown
    include_tests: { type: boolean, description: Whether tests may be included., default: false }
    include_git:
      type: boolean
      description: Whether git history counts, and the files' latest commits are listed.
      default: true
    session: { $ref: Name, description: The session whose pinned files come first. }
    include_patterns: { $ref: Patterns, description: "Globs, such as `*.rs`, of which a file must match one." }
    exclude_patterns: { $ref: Patterns, description: Globs of files and folders to leave out. }
output:
  type: object
  required: [context, token_count, files, metadata]
  properties:
    context: { type: string, description: The document. }
    token_count: { $ref: Count, description: Its length in tokens. }
    files:
      type: array
      description: Its files, in order.
      items: { $ref: ContextFile }
    metadata:
      type: object
      description: How the document was made.
      required: [tokenizer, files_scanned, files_matched, principles, omitted_pins, skipped]
      properties:
        tokenizer: { type: string, description: The encoding that counted the tokens. }
        files_scanned: { $ref: Count, description: How many files were considered. }
        files_matched: { $ref: Count, description: How many of them match the prompt. }
        principles: { $ref: Count, description: How many principles it carries. }
        omitted_pins:
          type: array
          description: Pinned files that are gone, are now skipped, or found no room.
          items: { type: string }
        skipped: { $ref: Skipped }
refusals: [outside_root, path_not_found, session_not_found, store_unavailable]
examples:
  - arguments: { prompt: retry a failed upload, max_tokens: 4000, format: xml }
