name: ContextFile
schema:
  type: object
  required: [path, score, pinned, complete]
  properties:
    path: { type: string, description: Relative to the served folder. }
    score: { type: number, description: Its relevance to the prompt. }
    pinned: { type: boolean, description: Whether the session pins it. }
    complete: { type: boolean, description: "Whether all of it is included, or only parts." }
