name: test_custom_headers
title: Echo a mirrored argument
description: Returns an argument that clients repeat in a header.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
input:
  required: [region]
  properties:
    region: { type: string, description: Any text., x-mcp-header: Region }
---
name: json_schema_2020_12_tool
title: Echo a contact
description: Takes arguments that use most of JSON Schema 2020-12.
use_cases: [conformance]
permissions: [fixtures:read]
effect: read
publish: verbatim
input:
  $schema: https://json-schema.org/draft/2020-12/schema
  type: object
  $defs:
    address:
      $anchor: addressDef
      type: object
      properties: { street: { type: string }, city: { type: string } }
  properties:
    name: { type: string }
    address: { $ref: "#/$defs/address" }
    contactMethod: { type: string, enum: [phone, email] }
    phone: { type: string }
    email: { type: string }
  allOf:
    - anyOf: [{ required: [phone] }, { required: [email] }]
  if: { properties: { contactMethod: { const: phone } }, required: [contactMethod] }
  then: { required: [phone] }
  else: { required: [email] }
  additionalProperties: false
