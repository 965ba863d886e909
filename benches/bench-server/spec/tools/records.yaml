name: get_record_1
title: Get a record from shelf 1
description: Returns one stored entry of shelf 1, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_2
title: Get a record from shelf 2
description: Returns one stored entry of shelf 2, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_3
title: Get a record from shelf 3
description: Returns one stored entry of shelf 3, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_4
title: Get a record from shelf 4
description: Returns one stored entry of shelf 4, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_5
title: Get a record from shelf 5
description: Returns one stored entry of shelf 5, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_6
title: Get a record from shelf 6
description: Returns one stored entry of shelf 6, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_7
title: Get a record from shelf 7
description: Returns one stored entry of shelf 7, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_8
title: Get a record from shelf 8
description: Returns one stored entry of shelf 8, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_9
title: Get a record from shelf 9
description: Returns one stored entry of shelf 9, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_10
title: Get a record from shelf 10
description: Returns one stored entry of shelf 10, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_11
title: Get a record from shelf 11
description: Returns one stored entry of shelf 11, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_12
title: Get a record from shelf 12
description: Returns one stored entry of shelf 12, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_13
title: Get a record from shelf 13
description: Returns one stored entry of shelf 13, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_14
title: Get a record from shelf 14
description: Returns one stored entry of shelf 14, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_15
title: Get a record from shelf 15
description: Returns one stored entry of shelf 15, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_16
title: Get a record from shelf 16
description: Returns one stored entry of shelf 16, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_17
title: Get a record from shelf 17
description: Returns one stored entry of shelf 17, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_18
title: Get a record from shelf 18
description: Returns one stored entry of shelf 18, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_19
title: Get a record from shelf 19
description: Returns one stored entry of shelf 19, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_20
title: Get a record from shelf 20
description: Returns one stored entry of shelf 20, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_21
title: Get a record from shelf 21
description: Returns one stored entry of shelf 21, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_22
title: Get a record from shelf 22
description: Returns one stored entry of shelf 22, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_23
title: Get a record from shelf 23
description: Returns one stored entry of shelf 23, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_24
title: Get a record from shelf 24
description: Returns one stored entry of shelf 24, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_25
title: Get a record from shelf 25
description: Returns one stored entry of shelf 25, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_26
title: Get a record from shelf 26
description: Returns one stored entry of shelf 26, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_27
title: Get a record from shelf 27
description: Returns one stored entry of shelf 27, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_28
title: Get a record from shelf 28
description: Returns one stored entry of shelf 28, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_29
title: Get a record from shelf 29
description: Returns one stored entry of shelf 29, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_30
title: Get a record from shelf 30
description: Returns one stored entry of shelf 30, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_31
title: Get a record from shelf 31
description: Returns one stored entry of shelf 31, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_32
title: Get a record from shelf 32
description: Returns one stored entry of shelf 32, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_33
title: Get a record from shelf 33
description: Returns one stored entry of shelf 33, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_34
title: Get a record from shelf 34
description: Returns one stored entry of shelf 34, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_35
title: Get a record from shelf 35
description: Returns one stored entry of shelf 35, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_36
title: Get a record from shelf 36
description: Returns one stored entry of shelf 36, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_37
title: Get a record from shelf 37
description: Returns one stored entry of shelf 37, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_38
title: Get a record from shelf 38
description: Returns one stored entry of shelf 38, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_39
title: Get a record from shelf 39
description: Returns one stored entry of shelf 39, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_40
title: Get a record from shelf 40
description: Returns one stored entry of shelf 40, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_41
title: Get a record from shelf 41
description: Returns one stored entry of shelf 41, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_42
title: Get a record from shelf 42
description: Returns one stored entry of shelf 42, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_43
title: Get a record from shelf 43
description: Returns one stored entry of shelf 43, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_44
title: Get a record from shelf 44
description: Returns one stored entry of shelf 44, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_45
title: Get a record from shelf 45
description: Returns one stored entry of shelf 45, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_46
title: Get a record from shelf 46
description: Returns one stored entry of shelf 46, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_47
title: Get a record from shelf 47
description: Returns one stored entry of shelf 47, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_48
title: Get a record from shelf 48
description: Returns one stored entry of shelf 48, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
---
name: get_record_49
title: Get a record from shelf 49
description: Returns one stored entry of shelf 49, with its fields and history.
use_cases: [measure]
permissions: [records:read]
effect: read
input:
  type: object
  required: [id, region]
  properties:
    id: { type: string, description: Identifier of the entry. }
    region: { type: string, description: Where the entry is stored. }
    depth: { type: integer, description: How many earlier versions to include. }
    verbose: { type: boolean, description: Whether to include every field. }
    fields: { type: array, items: { type: string }, description: Names of the wanted fields. }
