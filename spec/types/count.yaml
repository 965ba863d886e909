name: Count
schema: { type: integer, minimum: 0 }
