# Copy to .github/workflows/, and replace OWNER/probe@REF with where you get probe. It needs a matrix.yaml.
name: probe nightly

on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:

permissions:
  contents: write
  issues: write

concurrency: probe-nightly

jobs:
  nightly:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      # The token stays off the disk while harnesses run.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      # A backlog that outlasts 50 minutes is cut short. What was checked is committed, and the next run reports it.
      - name: Check new releases
        id: probe
        uses: OWNER/probe@REF
        with:
          command: nightly
          matrix: matrix.yaml
          results: results
          fail: false

      - name: Keep the whole summary
        id: summary
        if: steps.probe.outputs.exit-code == '1' || steps.probe.outputs.exit-code == '3'
        uses: actions/upload-artifact@v7
        with:
          name: summary-${{ github.run_attempt }}
          path: ${{ steps.probe.outputs.summary }}

      # Before the commit: if no issue can be opened, the state stays and tomorrow's run says it again.
      - name: Open an issue
        if: steps.probe.outputs.exit-code == '1' || steps.probe.outputs.exit-code == '3'
        env:
          GH_TOKEN: ${{ github.token }}
          SUMMARY: ${{ steps.probe.outputs.summary }}
          WHOLE: ${{ steps.summary.outputs.artifact-url }}
        run: |
          title=$(sed -n '1s/^# //p' "$SUMMARY" | cut -c 1-200)
          # An issue holds 65,536 characters. The notice goes first, because the cut may fall in a code block.
          if [ "$(wc -c < "$SUMMARY")" -gt 60000 ]; then
            printf '> This summary is cut to fit an issue. [Download the whole](%s).\n\n' "$WHOLE"
            head -c 60000 "$SUMMARY" | sed '$d'
          else
            cat "$SUMMARY"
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
