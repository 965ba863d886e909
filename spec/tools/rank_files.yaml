name: rank_files
title: Rank files for a task
description: >-
  Lists the paths of the files that a task most likely concerns, best first, without their text.
  The score weighs words in the code, defined names, paths, imports and git history.
use_cases: [find-code]
permissions: [files:read]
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
    top_n:
      type: integer
      description: Most files to return.
      minimum: 1
      maximum: 1000
      default: 20
    path: { type: string, description: The folder or file to search., default: . }
    include_tests: { type: boolean, description: Whether tests are ranked too., default: true }
    include_git: { type: boolean, description: Whether git history counts., default: true }
    include_patterns: { $ref: Patterns, description: "Globs, such as `*.rs`, of which a file must match one." }
    exclude_patterns: { $ref: Patterns, description: Globs of files and folders to leave out. }
    explain: { type: boolean, description: Whether each score comes with its parts., default: false }
output:
  type: object
  required: [files, files_scanned, skipped]
  properties:
    files:
      type: array
      description: The files that match, best first.
      items: { $ref: RankedFile }
    files_scanned: { $ref: Count, description: How many files were considered. }
    skipped: { $ref: Skipped }
refusals: [outside_root, path_not_found]
examples:
  - arguments: { prompt: retry a failed upload, top_n: 5, explain: true }
