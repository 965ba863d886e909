name: create_session
title: Create a session
description: Starts a named, empty set of pinned files for one piece of work.
use_cases: [keep-sessions]
permissions: [store:write]
effect: write
side_effects:
  - The session is saved in the user's state folder.
confirm: Create the session {{ name }}?
input:
  type: object
  required: [name]
  properties:
    name: { $ref: Name, description: A name that no other session has. }
    description: { type: string, description: What the work is., maxLength: 2000 }
output: { $ref: Session }
refusals: [session_exists, store_unavailable]
