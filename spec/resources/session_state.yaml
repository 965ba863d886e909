name: session_state
title: Session state
description: One session's description and pinned files.
use_cases: [keep-sessions]
permissions: [store:read]
uri: context://sessions/{name}/state
mime_type: application/json
variables:
  name: { description: The session's name., complete: true }
list: true
refusals: [session_not_found, store_unavailable]
