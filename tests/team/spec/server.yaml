spec_version: 1
name: tickets
title: Tickets
description: Files issues in Gitea, under the account of the person who asks.
audience: A team that keeps its issues in Gitea.
transports: [stdio, http]
distribution: { install: toolcharter serve -- install HOST, update: git pull }
use_cases: { report: Report a fault. }
permissions:
  tickets:read: See who you are in Gitea.
  tickets:write: File issues.
settings:
  gitea_url: { description: Address of Gitea. }
  token: { description: "A token from Settings, Applications in Gitea.", per_caller: true }
api:
  base_url: "{{ settings.gitea_url }}/api/v1"
  headers: { Authorization: "token {{ settings.token }}" }
limits:
  calls_per_second: 20
