name: Incident
schema:
  type: object
  required: [id, title, opened]
  properties:
    id: { type: string, format: uuid, description: Its id. }
    title: { type: string, minLength: 1, description: What happened. }
    opened: { type: string, format: date, description: The day on which it began. }
---
name: Ticket
schema: { type: string, description: "A ticket, such as `OPS-7`." }
