name: FileChanges
schema:
  type: object
  required: [path, commits]
  properties:
    path: { type: string, description: Relative to the served folder. }
    commits: { $ref: Count, description: Commits that changed it. }
