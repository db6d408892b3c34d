# Copy to .github/workflows/. It needs probe-matrix among the repository's dependencies, and a matrix.yaml.
name: probe nightly

on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:

permissions:
  contents: write
  issues: write

concurrency: probe-nightly

env:
  MATRIX: matrix.yaml
  PROBE_CACHE_MAX: 1GB

jobs:
  nightly:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      # The token stays off the disk while harnesses run.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - run: npm ci

      # A backlog that outlasts the job is cut short (143). What was checked is committed, and told by the next run.
      - name: Check new releases
        id: probe
        run: |
          code=0
          timeout --preserve-status 50m node_modules/.bin/probe nightly "$MATRIX" --out "$RUNNER_TEMP/summary.md" || code=$?
          echo "code=$code" >> "$GITHUB_OUTPUT"
          case $code in 0 | 1 | 3 | 143) ;; *) exit "$code" ;; esac

      - name: Keep the whole summary
        id: summary
        if: steps.probe.outputs.code == '1' || steps.probe.outputs.code == '3'
        uses: actions/upload-artifact@v7
        with:
          name: summary-${{ github.run_attempt }}
          path: ${{ runner.temp }}/summary.md

      # Before the commit: if no issue can be opened, the state stays and tomorrow's run says it again.
      - name: Open an issue
        if: steps.probe.outputs.code == '1' || steps.probe.outputs.code == '3'
        env:
          GH_TOKEN: ${{ github.token }}
          WHOLE: ${{ steps.summary.outputs.artifact-url }}
        run: |
          title=$(sed -n '1s/^# //p' "$RUNNER_TEMP/summary.md" | cut -c 1-200)
          # An issue holds 65,536 characters. The notice goes first, because the cut may fall in a code block.
          if [ "$(wc -c < "$RUNNER_TEMP/summary.md")" -gt 60000 ]; then
            printf '> This summary is cut to fit an issue. [Download the whole](%s).\n\n' "$WHOLE"
            head -c 60000 "$RUNNER_TEMP/summary.md" | sed '$d'
          else
            cat "$RUNNER_TEMP/summary.md"
          fi > "$RUNNER_TEMP/issue.md"
          gh issue create --title "probe: $title" --body-file "$RUNNER_TEMP/issue.md"

      - name: Commit the results
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          [ -d results ] || exit 0
          git add results
          git diff --cached --quiet && exit 0
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git commit --message 'Update probe results'
          gh auth setup-git
          git pull --rebase
          git push
