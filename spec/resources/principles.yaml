name: principles
title: Principles
description: The user's coding standards for the served folder.
use_cases: [keep-principles]
permissions: [store:read]
uri: context://principles/list
mime_type: application/json
refusals: [store_unavailable]
