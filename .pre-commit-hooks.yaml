# `args` are those of `toolcharter lint` and `toolcharter diff`.
- id: toolcharter-lint
  name: toolcharter lint
  description: Checks an MCP server's spec, its list of tools, or the running server.
  entry: hooks/toolcharter.sh lint
  language: script
  pass_filenames: false
  always_run: true

- id: toolcharter-diff
  name: toolcharter diff
  description: Fails on a change that breaks an MCP server's callers or widens its reach.
  entry: hooks/toolcharter.sh diff
  args: [HEAD]
  language: script
  pass_filenames: false
  always_run: true
