name: report
title: Report
description: The report, as the API gives it.
use_cases: [relay]
permissions: [read]
uri: relay://report
http: { method: GET, path: /report }
---
name: file
title: File
description: A file in the folder `files`.
use_cases: [relay]
permissions: [read]
uri: relay://files/{name}
variables:
  name: { description: Its name. }
mime_type: text/plain
