name: Writegate
description: Check a pull request's description against its diff and test output, and its runbooks against references.

inputs:
  test-output:
    description: Files with the output of the tests, one on each line.
    default: ""
  policy:
    description: default, strict, rag or a TOML file, whose `references` are what runbooks and skills are checked against.
    default: default
  reviewer:
    description: >-
      A pydantic-ai model name, with its key in the step's `env`; claude-code[:MODEL], codex[:MODEL] or ollama:MODEL, if an
      earlier step has set that up; or command:PROGRAM. The description, the diff and the test output go to it, at your
      cost. `local` sends nothing anywhere, and refuses most real descriptions, honest ones too.
    default: local
  observe:
    description: If true, report what would be refused as warnings, and pass.
    default: "false"

# No script below holds an expression: what is substituted into a script runs as code.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - id: model
      if: inputs.reviewer == 'local'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/writegate-model
        key: writegate-model-${{ runner.os }}-0.2.0

    - name: Install Writegate from this action's own files
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/writegate"
        programs="$RUNNER_TEMP/writegate/bin"
        if [ "$RUNNER_OS" = Windows ]; then programs="$RUNNER_TEMP/writegate/Scripts"; fi
        "$programs/pip" install --quiet --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"

    # The model is fetched and saved before the check, since a refusal fails the job.
    - id: fetch
      if: inputs.reviewer == 'local' && steps.model.outputs.cache-hit != 'true'
      shell: bash
      continue-on-error: true
      env:
        WRITEGATE_REVIEWER: local
        XDG_CACHE_HOME: ${{ runner.temp }}/writegate-model
      run: |
        programs="$RUNNER_TEMP/writegate/bin"
        if [ "$RUNNER_OS" = Windows ]; then programs="$RUNNER_TEMP/writegate/Scripts"; fi
        "$programs/writegate" doctor --db "$RUNNER_TEMP/writegate-doctor.db" --deadline 300

    - if: steps.fetch.outcome == 'success'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/writegate-model
        key: ${{ steps.model.outputs.cache-primary-key }}

    - name: Check the pull request
      shell: bash
      env:
        TEST_OUTPUT: ${{ inputs.test-output }}
        WRITEGATE_POLICY: ${{ inputs.policy }}
        WRITEGATE_REVIEWER: ${{ inputs.reviewer }}
        WRITEGATE_OBSERVE: ${{ inputs.observe }}
        XDG_CACHE_HOME: ${{ runner.temp }}/writegate-model
      run: |
        options=(--event "$GITHUB_EVENT_PATH" --format github --deadline 300)
        while IFS= read -r file; do
          if [ -n "$file" ]; then options+=(--source "live:$file"); fi
        done <<< "$TEST_OUTPUT"
        export WRITEGATE_DB="${WRITEGATE_DB:-$RUNNER_TEMP/writegate.db}"
        programs="$RUNNER_TEMP/writegate/bin"
        if [ "$RUNNER_OS" = Windows ]; then programs="$RUNNER_TEMP/writegate/Scripts"; fi
        "$programs/writegate" pull-request "${options[@]}"
