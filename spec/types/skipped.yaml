name: Skipped
schema:
  type: object
  description: How many files were left out, by cause.
  required: [binary, huge, unreadable, sensitive, links]
  properties:
    binary: { $ref: Count, description: Files that are not text. }
    huge: { $ref: Count, description: Files over 1 MiB. }
    unreadable: { $ref: Count, description: Files and folders that could not be read. }
    sensitive: { $ref: Count, description: Files whose name or content marks them as secret. }
    links: { $ref: Count, description: "Symbolic links, which are never followed." }
