#!/usr/bin/env bash
# Runs inspect and guard, or nightly, and turns their exit codes into outputs and the step's status.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

# probe exits with this code when `timeout` stops it.
timed_out=143
status=0

# Runs a command line of probe, whose name comes first. It keeps the worst exit code.
run() {
  local name=$1 code=0
  shift
  "$@" </dev/null || code=$?
  set_output "$name-exit-code" "$code"
  case $name:$code in
    *:0 | *:1) ;;
    "nightly:$timed_out") annotate notice "nightly stopped after $INPUT_MINUTES minutes. Its next run goes on from there." ;;
    *) annotate error "$name gave no whole answer (exit code $code). The log of this step says why." ;;
  esac
  # Bad usage outranks every other code, so that "fail: false" never hides it.
  if [ "$status" != 2 ] && { [ "$code" = 2 ] || [ "$code" -gt "$status" ]; }; then status=$code; fi
}

check_folder() {
  local folder options=("--on=$INPUT_VERSIONS")
  folder=$(in_workspace "$INPUT_PATH")
  if is_true trust "$INPUT_TRUST"; then options+=(--trust); fi
  [ -z "$BASE_COMMIT" ] || options+=("--base=$BASE_COMMIT")
  [ -z "$INPUT_MANAGED" ] || options+=("--managed=$(in_workspace "$INPUT_MANAGED")")

  if [[ $INPUT_COMMAND = *inspect* ]]; then
    run inspect "$BIN_FOLDER/probe" inspect "${options[@]}" ${INPUT_FAIL_ON:+"--fail-on=$INPUT_FAIL_ON"} --out=inspect.sarif -- "$folder"
  fi
  if [[ $INPUT_COMMAND = *guard* ]]; then
    run guard "$BIN_FOLDER/probe" guard "${options[@]}" --if-present --out=guard.sarif -- "$folder"
  fi
  "$NODE_BINARY" "$GITHUB_ACTION_PATH/action/join-sarif.js" "$INPUT_PATH"
  [ ! -f probe.sarif ] || set_output sarif "$PWD/probe.sarif"
}

follow_releases() {
  local name matrices=() command=("$BIN_FOLDER/probe" nightly)
  while IFS=$' \t\r' read -r name; do
    [ -n "$name" ] || continue
    # A name that is no file of the repository may be a shipped probe's.
    if [ -e "$(in_workspace "$name")" ]; then name=$(in_workspace "$name"); fi
    matrices+=("$name")
  done <<<"$INPUT_MATRIX"
  [ ${#matrices[@]} -gt 0 ] || fail 2 'The input matrix names no matrix.'
  [[ $INPUT_MINUTES =~ ^[0-9]*\.?[0-9]+$ ]] || fail 2 "The input minutes takes a number, not \"$INPUT_MINUTES\"."
  # macOS has no `timeout`.
  if command -v timeout >/dev/null; then command=(timeout --foreground --preserve-status "${INPUT_MINUTES}m" "${command[@]}"); fi

  run nightly "${command[@]}" "--alert=$INPUT_ALERT" "--up-to=$INPUT_UP_TO" --out=summary.md \
    "--results=${STATE_FOLDER:-$(in_workspace "$INPUT_RESULTS")}" -- "${matrices[@]}"
  [ ! -f summary.md ] || set_output summary "$PWD/summary.md"
}

require_one_line path "$INPUT_PATH" versions "$INPUT_VERSIONS" fail-on "$INPUT_FAIL_ON" managed "$INPUT_MANAGED" \
  alert "$INPUT_ALERT" up-to "$INPUT_UP_TO" results "$INPUT_RESULTS"
passing=" 0 "
is_true fail "$INPUT_FAIL" || passing+="1 3 "

# probe starts outside the workspace, so that its .npmrc has no say in where a harness comes from, even with trust.
cd "$(mktemp -d "$RUNNER_TEMP/probe-action/run-XXXXXX")"
started=$("$NODE_BINARY" --print 'new Date().toISOString()')
[ -z "$HARNESS_FOLDER" ] || export PROBE_CACHE_DIR=$HARNESS_FOLDER

if [[ $INPUT_COMMAND = *nightly* ]]; then
  passing+="$timed_out "
  follow_releases
else
  check_folder
fi
set_output exit-code "$status"

if [ -n "$HARNESS_FOLDER" ]; then
  kept=$("$NODE_BINARY" "$GITHUB_ACTION_PATH/action/keep-used.js" "$BIN_FOLDER/probe" "$started") || kept=
  [ -z "$kept" ] || set_output harness-key "$HARNESS_KEY$(checksum "$kept")"
fi
[[ $passing = *" $status "* ]] || exit "$status"
