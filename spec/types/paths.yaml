name: Paths
schema:
  type: array
  minItems: 1
  maxItems: 100
  items: { type: string, minLength: 1, maxLength: 4096 }
