name: RankedFile
schema:
  type: object
  required: [path, score]
  properties:
    path: { type: string, description: Relative to the served folder. }
    score: { type: number, description: Higher is better. Comparable within one result only. }
    explanation: { $ref: Explanation }
