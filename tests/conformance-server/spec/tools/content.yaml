name: test_simple_text
title: Return text
description: Returns one fixed sentence.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_image_content
title: Return an image
description: Returns a picture of one pixel.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_audio_content
title: Return a sound
description: Returns a moment of silence.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_embedded_resource
title: Return a resource
description: Returns a resource with its content.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_multiple_content_types
title: Return mixed content
description: Returns text, an image and a resource.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_error_handling
title: Fail on purpose
description: Refuses every call.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
refusals: [intended_failure]
