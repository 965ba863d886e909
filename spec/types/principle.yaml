name: Principle
schema:
  type: object
  description: One of the user's coding standards.
  required: [name, text]
  properties:
    name: { type: string, description: Its name. }
    text: { type: string, description: The standard itself. }
