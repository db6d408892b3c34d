# Copy to .github/workflows/, and replace OWNER/probe@REF with where you get probe. It needs a matrix.yaml.
name: probe sharded

on:
  workflow_dispatch:
    inputs:
      versions:
        description: As --on takes them
        default: ">=2.1.340"

permissions:
  contents: read

env:
  MATRIX: matrix.yaml

jobs:
  # Versions are resolved once, so that a release in mid-run can't give the shards different lists.
  plan:
    runs-on: ubuntu-latest
    outputs:
      versions: ${{ steps.plan.outputs.versions }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/probe@REF
        with:
          command: setup
      - id: plan
        env:
          VERSIONS: ${{ inputs.versions }}
        run: |
          probe run "$MATRIX" --on "$VERSIONS" --dry-run --json > "$RUNNER_TEMP/plan.json"
          jq --raw-output '"versions=" + ([.cells[].version] | unique | join(","))' "$RUNNER_TEMP/plan.json" >> "$GITHUB_OUTPUT"

  shard:
    needs: plan
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/probe@REF
        with:
          command: setup
      - env:
          VERSIONS: ${{ needs.plan.outputs.versions }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: probe run "$MATRIX" --on "$VERSIONS" --shard "$SHARD" --results shard
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard

  merge:
    needs: [plan, shard]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/probe@REF
        with:
          command: setup
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - run: probe merge shards/* --results merged
      - if: ${{ !cancelled() }}
        run: probe report "$MATRIX" --results merged --out report.html
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.html
