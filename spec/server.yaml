spec_version: 1
name: repo-context
title: Repository context
description: Finds the code that matters for a task, wholly on the user's machine.
audience: Developers who work on a code base with an assistant.
instructions: >-
  `rank_files` names the files for a task, and `distill` returns their text within a token budget.
  Paths are relative to the served folder.
transports: [stdio, http, sse]

distribution:
  install: cargo install --locked --path .
  update: git pull && cargo install --locked --force --path .

use_cases:
  find-code: Find and read the code that a task concerns.
  survey-repository: Learn how a code base is built and how it has changed.
  keep-sessions: Keep the files of one piece of work together.
  keep-principles: Keep the user's coding standards in every context.

permissions:
  files:read: Read the text files and the git history of the served folder.
  store:read: Read the saved sessions and principles.
  store:write: Create, change and delete sessions and principles.

refusals:
  codes:
    outside_root: The path leaves the served folder, or passes through a link.
    path_not_found: The served folder holds no such path.
    file_skipped: The file is ignored, binary, huge, unreadable or holds a secret.
    history_unavailable: Git is not installed, or finds no commits in the served folder.
    session_exists: A session of that name exists already.
    session_not_found:
      message: No session has that name.
      not_found: true
    not_pinned: The session does not pin that file.
    principle_exists: A principle of that name exists already.
    principle_not_found: No principle has that name.
    store_unavailable: The saved sessions and principles cannot be used.

settings:
  path:
    description: The folder to serve. No file outside it is returned.
    type: path
    default: .

limits:
  # The largest `distill`, as text and as structured content.
  result_bytes: 16777216
