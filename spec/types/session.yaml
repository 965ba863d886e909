name: Session
schema:
  type: object
  description: One piece of work and its files.
  required: [name, description, created, pinned_files]
  properties:
    name: { type: string, description: Its name. }
    description: { type: string, description: What the work is. }
    created: { type: string, description: "When it was created, in UTC." }
    pinned_files:
      type: array
      description: Its files, in the order of pinning.
      items: { type: string }
