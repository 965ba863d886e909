name: sessions
title: Sessions
description: Every session of the served folder, with its pinned files.
use_cases: [keep-sessions]
permissions: [store:read]
uri: context://sessions/list
mime_type: application/json
refusals: [store_unavailable]
