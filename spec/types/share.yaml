name: Share
schema:
  type: object
  description: The size of a language, folder or file.
  required: [name, files, lines, bytes]
  properties:
    name: { type: string, description: The language or the path. }
    files: { $ref: Count, description: Its text files. }
    lines: { $ref: Count, description: Their lines. }
    bytes: { $ref: Count, description: Their size as UTF-8. }
