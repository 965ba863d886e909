name: move_sign
title: Move the sign
description: Moves the sign to another place.
use_cases: [move]
permissions: [signs:write]
effect: write
side_effects: [The old place has no sign.]
input:
  required: [to]
  properties:
    to: { type: string, description: The new place. }
http: { method: PATCH, path: /sign }
