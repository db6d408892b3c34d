name: probe
description: Check a repository's agent configuration on the real harness, or follow the harness's releases.

inputs:
  command:
    description: What to run. One of `inspect,guard`, `inspect`, `guard`, `nightly` and `setup`
    default: inspect,guard
  path:
    description: The folder to inspect and guard
    default: .
  versions:
    description: The harnesses and versions to inspect and guard on, as `--on` takes them
    default: latest
  base:
    description: The commit to compare with. `auto` takes it from the event, and `none` checks the whole folder
    default: auto
  trust:
    description: Whether the folder's own hooks and servers may run
    default: "false"
  fail-on:
    description: The lowest severity of a finding that fails the step
    default: ""
  managed:
    description: A file of managed settings to inspect and guard under
    default: ""
  matrix:
    description: The matrix files, folders or shipped probes that nightly follows, one a line
    default: matrix.yaml
  alert:
    description: The lowest rank of change that makes nightly exit 1
    default: any
  up-to:
    description: The newest release that nightly checks
    default: latest
  results:
    description: A folder of the repository for nightly's state. Without it, the state is kept in the Actions cache
    default: ""
  minutes:
    description: After how many minutes nightly stops, and leaves the other releases to its next run
    default: "50"
  fail:
    description: Whether exit codes 1 and 3 fail the step
    default: "true"
  sandbox:
    description: Whether to make bubblewrap usable on a GitHub-hosted runner
    default: "true"
  cache:
    description: Whether to keep the installed harnesses in the Actions cache
    default: "true"
  token:
    description: The token with which to fetch the base, if the checkout kept none
    default: ${{ github.token }}

outputs:
  exit-code:
    description: The highest exit code of the commands that ran, or 2 if one gave that
    value: ${{ steps.run.outputs.exit-code }}
  inspect-exit-code:
    description: The exit code of inspect
    value: ${{ steps.run.outputs.inspect-exit-code }}
  guard-exit-code:
    description: The exit code of guard
    value: ${{ steps.run.outputs.guard-exit-code }}
  base:
    description: The commit that was compared with, if any
    value: ${{ steps.base.outputs.commit }}
  sarif:
    description: The SARIF file of inspect and guard, if either wrote one
    value: ${{ steps.run.outputs.sarif }}
  summary:
    description: The Markdown summary of nightly, if it wrote one
    value: ${{ steps.run.outputs.summary }}

runs:
  using: composite
  steps:
    - name: Build probe
      id: build
      shell: bash
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_VERSIONS: ${{ inputs.versions }}
        INPUT_MATRIX: ${{ inputs.matrix }}
        INPUT_RESULTS: ${{ inputs.results }}
        INPUT_CACHE: ${{ inputs.cache }}
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"

    - name: Make the sandbox usable
      shell: bash
      env:
        INPUT_SANDBOX: ${{ inputs.sandbox }}
      run: bash "$GITHUB_ACTION_PATH/action/sandbox.sh"

    # Only this step gets the token, so no harness or hook inherits it.
    - name: Fetch the base
      id: base
      if: steps.build.outputs.mode == 'folder'
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_TOKEN: ${{ inputs.token }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        EVENT_PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        EVENT_FORCED: ${{ github.event.forced }}
      run: bash "$GITHUB_ACTION_PATH/action/base.sh"

    - name: Restore the harnesses
      id: harnesses
      if: steps.build.outputs.harness-folder != ''
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.build.outputs.harness-folder }}
        key: ${{ steps.build.outputs.harness-key }}
        restore-keys: ${{ steps.build.outputs.harness-key }}

    - name: Restore nightly's state
      if: steps.build.outputs.state-folder != ''
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.build.outputs.state-folder }}
        key: ${{ steps.build.outputs.state-key }}
        restore-keys: ${{ steps.build.outputs.state-key }}

    - name: Run probe
      id: run
      if: steps.build.outputs.mode != 'setup'
      shell: bash
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_VERSIONS: ${{ inputs.versions }}
        INPUT_TRUST: ${{ inputs.trust }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_MANAGED: ${{ inputs.managed }}
        INPUT_MATRIX: ${{ inputs.matrix }}
        INPUT_ALERT: ${{ inputs.alert }}
        INPUT_UP_TO: ${{ inputs.up-to }}
        INPUT_RESULTS: ${{ inputs.results }}
        INPUT_MINUTES: ${{ inputs.minutes }}
        INPUT_FAIL: ${{ inputs.fail }}
        BASE_COMMIT: ${{ steps.base.outputs.commit }}
        BIN_FOLDER: ${{ steps.build.outputs.bin-folder }}
        NODE_BINARY: ${{ steps.build.outputs.node }}
        HARNESS_FOLDER: ${{ steps.build.outputs.harness-folder }}
        HARNESS_KEY: ${{ steps.build.outputs.harness-key }}
        STATE_FOLDER: ${{ steps.build.outputs.state-folder }}
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"

    # actions/cache by itself saves only after a job that passed, and news fails the job.
    - name: Save nightly's state
      if: ${{ !cancelled() && steps.build.outputs.state-folder != '' && steps.run.outputs.exit-code != '' && steps.run.outputs.exit-code != '2' }}
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.build.outputs.state-folder }}
        key: ${{ steps.build.outputs.state-key }}${{ github.run_id }}-${{ github.run_attempt }}

    - name: Save the harnesses
      if: ${{ !cancelled() && steps.run.outputs.harness-key != '' && steps.run.outputs.harness-key != steps.harnesses.outputs.cache-matched-key }}
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.build.outputs.harness-folder }}
        key: ${{ steps.run.outputs.harness-key }}
