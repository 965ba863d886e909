name: test_simple_prompt
description: One fixed message.
messages:
  - text: This is a simple prompt for testing.
---
name: test_prompt_with_arguments
description: Repeats its two arguments.
arguments:
  arg1: { description: The first., required: true, values: [paris, park, party] }
  arg2: { description: The second., required: true }
messages:
  - text: "Prompt with arguments: arg1='{{ arg1 }}', arg2='{{ arg2 }}'"
---
name: test_prompt_with_embedded_resource
description: Embeds a resource.
arguments:
  resourceUri: { description: The URI to embed., required: true }
---
name: test_prompt_with_image
description: Shows a picture.
---
name: test_input_required_result_prompt
description: Asks for its context first.
