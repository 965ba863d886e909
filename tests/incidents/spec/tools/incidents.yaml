name: list_incidents
title: List incidents
description: Lists the incidents since a day, with a chart of them.
use_cases: [track]
permissions: [all]
effect: read
input:
  properties:
    since: { type: string, format: date, default: "2020-01-01", description: The first day. }
    order: { type: string, enum: [newest-first, oldest-first], description: How they are sorted. }
output:
  required: [incidents]
  properties:
    incidents: { type: array, items: { $ref: Incident }, description: Those that match. }
---
name: purge_incidents
title: Purge old incidents
description: Deletes the incidents before a day.
use_cases: [track]
permissions: [all]
effect: destructive
side_effects: [They are lost for good.]
confirm: "Delete all before {{ before }}?"
input:
  required: [before]
  properties:
    before: { type: string, format: date, description: The first day that is kept. }
    except: { type: array, items: { type: string, format: uuid }, description: Ids to keep. }
    ticket: { $ref: Ticket }
---
name: export_report
title: Export a report
description: Reads the report of a team.
use_cases: [track]
permissions: [all]
effect: read
input:
  required: [team]
  properties:
    team: { type: string, description: Its name. }
examples:
  - arguments: { team: night }
