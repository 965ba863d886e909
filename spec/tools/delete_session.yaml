name: delete_session
title: Delete a session
description: Removes a session with its pins, and returns it as it was. The files themselves stay.
use_cases: [keep-sessions]
permissions: [store:write]
effect: destructive
side_effects:
  - The session and its list of pinned files are lost for good.
confirm: Delete the session {{ name }}?
preview: true
input:
  type: object
  required: [name]
  properties:
    name: { $ref: Name, description: The session to delete. }
output: { $ref: Session }
refusals: [session_not_found, store_unavailable]
