name: get_account
title: Get your account
description: Returns the Gitea account that the server acts as.
use_cases: [report]
permissions: [tickets:read]
effect: read
output: { type: object, properties: { login: { type: string } } }
http: { method: GET, path: /user }
---
name: file_issue
title: File an issue
description: Files an issue in a repository.
use_cases: [report]
permissions: [tickets:write]
effect: write
side_effects: [Everyone who watches the repository is told.]
input:
  type: object
  required: [title]
  properties:
    title: { type: string, description: What is wrong. }
output: { type: object, properties: { number: { type: integer } } }
preview:
  - name: repository
    http: { method: GET, path: /repos/owner/sample }
confirm: File "{{ title }}" in {{ repository.full_name }}?
http: { method: POST, path: /repos/owner/sample/issues, body: { title: "{{ title }}" } }
