name: Patterns
schema:
  type: array
  maxItems: 100
  items: { type: string, minLength: 1, maxLength: 500 }
