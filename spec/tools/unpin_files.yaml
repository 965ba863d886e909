name: unpin_files
title: Unpin files from a session
description: Takes paths off a session's list, after which they rank like any other file.
use_cases: [keep-sessions]
permissions: [store:write]
effect: write
side_effects:
  - The session forgets the paths. The files themselves stay.
confirm: Unpin these files from the session {{ session }}?
input:
  type: object
  required: [session, paths]
  properties:
    session: { $ref: Name, description: The session that loses the files. }
    paths: { $ref: Paths, description: Paths that the session pins. }
output: { $ref: Session }
refusals: [session_not_found, not_pinned, store_unavailable]
