# Copy to .github/workflows/. It needs probe-matrix among the repository's dependencies.
name: probe inspect

on: pull_request

permissions:
  contents: read
  security-events: write
  # The upload needs this in a private repository.
  actions: read

jobs:
  inspect:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      # This is the pull request's merge commit, so its first parent is the base. The token stays off the disk.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - run: npm ci --ignore-scripts

      # A fork's hooks and servers don't run. The job's summary says which checks that leaves out.
      - name: Inspect what the pull request changes
        env:
          IS_OWN_BRANCH: ${{ github.event.pull_request.head.repo.full_name == github.repository }}
        run: |
          options=(--base HEAD^1 --out "$RUNNER_TEMP/probe.sarif")
          if [ "$IS_OWN_BRANCH" = true ]; then options+=(--trust); fi
          code=0
          node_modules/.bin/probe inspect "${options[@]}" || code=$?
          if [ -f "$RUNNER_TEMP/probe.sarif" ]; then echo "written=true" >> "$GITHUB_OUTPUT"; fi
          exit "$code"
        id: probe

      # Leave this step out if the repository has no code scanning.
      - name: Show the findings on their lines
        if: ${{ !cancelled() && steps.probe.outputs.written == 'true' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/probe.sarif
          category: probe-inspect
