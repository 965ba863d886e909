name: chronicle
title: Summarise git history
description: >-
  Summarises the commits to a path in a period: the latest ones, their authors and the files that
  changed most. Merges and email addresses are left out.
use_cases: [survey-repository]
permissions: [files:read]
effect: read
input:
  type: object
  properties:
    path: { type: string, description: "The folder or file, which may since have been deleted.", default: . }
    since:
      type: string
      description: >-
        The start of the period: a day in UTC (`2025-01-31`), a timestamp or an age (`2 weeks`).
        Without it, the first commit.
      maxLength: 100
    until:
      type: string
      description: The end of the period, in the same forms. Without it, now.
      maxLength: 100
    top_n:
      type: integer
      description: Most entries in each list.
      minimum: 1
      maximum: 200
      default: 15
output:
  type: object
  required: [commit_count, complete, commits, authors, files]
  properties:
    commit_count: { $ref: Count, description: How many commits were summarised. }
    complete: { type: boolean, description: False where only the latest 10000 of the period were read. }
    commits:
      type: array
      description: The latest commits, newest first.
      items:
        type: object
        required: [id, date, author, subject, files_changed]
        properties:
          id: { type: string, description: The start of its hash. }
          date: { type: string, description: Its day in UTC. }
          author: { type: string, description: Its author's name. }
          subject: { type: string, description: The first line of its message. }
          files_changed: { $ref: Count, description: Files that it changed under the path. }
    authors:
      type: array
      description: The authors, by commits.
      items:
        type: object
        required: [name, commits]
        properties:
          name: { type: string, description: As git records it. }
          commits: { $ref: Count, description: Their commits in the period. }
    files: { type: array, description: "The files, by commits.", items: { $ref: FileChanges } }
refusals: [outside_root, path_not_found, history_unavailable]
examples:
  - arguments: { since: 2 weeks }
