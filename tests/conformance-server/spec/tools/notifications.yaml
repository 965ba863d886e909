name: test_tool_with_logging
title: Log three messages
description: Logs to the client as it works.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_logging_tool
title: Log one message
description: Logs once, if the request asks for logs.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
---
name: test_tool_with_progress
title: Report progress
description: Reports progress in three steps.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
