name: pin_files
title: Pin files to a session
description: Adds files to a session, so that `distill` includes them first whatever the prompt.
use_cases: [keep-sessions]
permissions: [files:read, store:write]
effect: write
idempotent: true
side_effects:
  - The paths are saved with the session.
confirm: Pin these files to the session {{ session }}?
input:
  type: object
  required: [session, paths]
  properties:
    session: { $ref: Name, description: The session that gets the files. }
    paths: { $ref: Paths, description: Text files in the served folder. }
output: { $ref: Session }
refusals: [session_not_found, outside_root, path_not_found, file_skipped, store_unavailable]
