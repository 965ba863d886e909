name: examine
title: Examine a code base
description: Reports the languages, sizes, folder structure and hot spots of the code as it is now.
use_cases: [survey-repository]
permissions: [files:read]
effect: read
input:
  type: object
  properties:
    path: { type: string, description: The folder or file to examine., default: . }
    top_n:
      type: integer
      description: Most entries in each list.
      minimum: 1
      maximum: 200
      default: 15
output:
  type: object
  required: [total, languages, folders, largest_files, most_imported, hot_spots, skipped]
  properties:
    total: { $ref: Share, description: All text files under the path. }
    languages: { type: array, description: "The languages, by lines.", items: { $ref: Share } }
    folders: { type: array, description: "The folders directly below, by lines.", items: { $ref: Share } }
    largest_files: { type: array, description: "The files, by lines.", items: { $ref: Share } }
    most_imported:
      type: array
      description: The files that most others depend on.
      items:
        type: object
        required: [path, importers]
        properties:
          path: { type: string, description: Relative to the served folder. }
          importers: { $ref: Count, description: "Files that import it, tests aside." }
    hot_spots:
      type: array
      description: Source files that are both large and lately much changed. Empty without git.
      items:
        type: object
        required: [path, commits, lines, definitions]
        properties:
          path: { type: string, description: Relative to the served folder. }
          commits: { $ref: Count, description: Its share of the latest 2000 commits. }
          lines: { $ref: Count, description: Its length. }
          definitions: { $ref: Count, description: The functions and types that it defines. }
    skipped: { $ref: Skipped }
refusals: [outside_root, path_not_found]
examples:
  - arguments: { top_n: 5 }
