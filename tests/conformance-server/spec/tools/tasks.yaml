name: greet
title: Greet someone
description: Says hello at once, and is never a task.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
input:
  required: [name]
  properties:
    name: { type: string, description: Whom to greet. }
---
name: slow_compute
title: Wait a while
description: Answers after some seconds, and reports each of them.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
task: true
input:
  required: [seconds]
  properties:
    seconds: { type: integer, minimum: 0, maximum: 100, description: How long it takes. }
    label: { type: string, default: job, description: What the answer calls it. }
---
name: failing_job
title: Fail a job
description: Refuses, in a task only.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
task: required
refusals: [intended_failure]
---
name: protocol_error_job
title: Crash a job
description: Fails with a panic within its task.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
task: true
---
name: confirm_delete
title: Delete a file
description: Waits for a yes, and then claims to have deleted a file.
use_cases: [conformance]
permissions: [fixtures:read]
effect: destructive
side_effects: [None but the answer.]
confirm: "Delete {{ filename }}?"
task: true
input:
  required: [filename]
  properties:
    filename: { type: string, description: The file's name. }
---
name: multi_input
title: Ask for two names
description: Asks two questions at once from within a task.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
task: true
---
name: test_tool_with_task
title: Ask before a task
description: Learns the person's name first, and becomes a task only afterwards.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
task: from_handler
