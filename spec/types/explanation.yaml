name: Explanation
schema:
  type: object
  description: The parts of a score. Their sum, times `kind_weight`, is the score.
  required: [text, definitions, path, history, activity, imports, kind_weight, matched]
  properties:
    text: { type: number, description: From the prompt's words in the file. }
    definitions: { type: number, description: From its words in the names that the file defines. }
    path: { type: number, description: From its words in the file's path. }
    history: { type: number, description: From its words in the subjects of the file's commits. }
    activity: { type: number, description: From how often and how lately the file changed. }
    imports: { type: number, description: From the files that import this one. }
    kind_weight: { type: number, description: "1 for source code; less for tests, documents and data." }
    matched:
      type: array
      description: The prompt's words that the file or its path holds.
      items: { type: string }
