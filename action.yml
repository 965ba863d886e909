name: toolcharter
description: Lints a Model Context Protocol server, and fails on changes that break its callers or widen its reach.

inputs:
  path:
    description: A spec's folder, or a JSON file of tools. With `command`, the committed file that `base` is compared by.
    default: spec
  command:
    description: A shell command that starts a server on stdio, which is then linted in place of `path`.
  exceptions:
    description: A file of exceptions, for a server that has no spec.
  base:
    description: A git revision to compare with. Without one, only lint runs.
  baseline:
    description: A file of reviewed changes, which pass.

runs:
  using: composite
  steps:
    - name: Lint and compare
      shell: bash
      # Inputs reach the script as variables, so that none is read as part of it.
      env:
        TOOLCHARTER_PATH: ${{ inputs.path }}
        TOOLCHARTER_COMMAND: ${{ inputs.command }}
        TOOLCHARTER_EXCEPTIONS: ${{ inputs.exceptions }}
        TOOLCHARTER_BASE: ${{ inputs.base }}
        TOOLCHARTER_BASELINE: ${{ inputs.baseline }}
      run: bash "$GITHUB_ACTION_PATH/hooks/action.sh"
