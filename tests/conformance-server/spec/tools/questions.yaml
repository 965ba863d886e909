name: test_sampling
title: Ask the model
description: Has the client's model answer a prompt.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
input:
  required: [prompt]
  properties:
    prompt: { type: string, description: What to ask the model. }
---
name: test_elicitation
title: Ask the person
description: Asks for a name and an address.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
input:
  required: [message]
  properties:
    message: { type: string, description: What to show the person. }
---
name: test_elicitation_sep1034_defaults
title: Show defaults
description: Shows a form with a default of each type.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_elicitation_sep1330_enums
title: Show choices
description: Shows a form with each kind of choice.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_missing_capability
title: Demand sampling
description: Fails unless the client can sample.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_streaming_elicitation
title: Ask after a report
description: Reports progress, and then asks for a name.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_input_required_result_elicitation
title: Ask for a name
description: Greets the person by the name that they give.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_input_required_result_sampling
title: Ask for a capital
description: Asks the model for the capital of France.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_input_required_result_list_roots
title: List the roots
description: Lists the folders that the client works in.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_input_required_result_request_state
title: Ask with state
description: Asks a question, and checks that its state comes back.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_input_required_result_multiple_inputs
title: Ask three questions
description: Asks the person, the model and the client in one round.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_input_required_result_multi_round
title: Ask in two rounds
description: Asks for a name, and then for a colour.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_input_required_result_tampered_state
title: Ask with signed state
description: Asks a question whose state the suite then alters.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_input_required_result_capabilities
title: Ask what can be asked
description: Asks only what the client has declared.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
