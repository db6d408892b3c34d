# Copy to .github/workflows/, and replace OWNER/probe@REF with where you get probe.
name: probe

on:
  pull_request:
  merge_group:

permissions:
  contents: read
  security-events: write
  # The upload needs this in a private repository.
  actions: read

jobs:
  probe:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      # The token stays off the disk while harnesses run.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      # A fork's hooks and servers don't run. The job's summary says which checks that leaves out.
      - name: Inspect and guard what the pull request changes
        id: probe
        uses: OWNER/probe@REF
        with:
          trust: ${{ github.event.pull_request.head.repo.full_name == github.repository }}

      # Leave this step out if the repository has no code scanning.
      - name: Show the findings on their lines
        if: ${{ !cancelled() && github.event_name == 'pull_request' && steps.probe.outputs.sarif != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.probe.outputs.sarif }}
