name: config
title: Configuration
description: The served folder, the store and the limits in force.
use_cases: [find-code, survey-repository]
permissions: [files:read]
uri: context://config/current
mime_type: application/json
