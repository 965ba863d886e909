name: Name
schema: { type: string, minLength: 1, maxLength: 100, pattern: '\S' }
