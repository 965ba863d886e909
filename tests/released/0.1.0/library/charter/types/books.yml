name: Book
schema:
  type: object
  required: [id, state]
  properties:
    id: { type: string, description: Id of the book. }
    state: { type: string, description: Where it is., enum: [here, on-loan] }
    sequel: { $ref: Book }
---
name: Place
schema:
  description: A room's name, or a shelf.
  oneOf:
    - { type: string }
    - { type: object, required: [shelf], properties: { shelf: { type: integer, description: Its number. } } }
---
# Named like a type of std's.
name: Result
schema:
  type: object
  required: [done]
  properties:
    done: { type: boolean, description: Whether it was done. }
