# shellcheck shell=bash
# The helpers that the action's scripts share. They also run on macOS, whose bash is 3.2.
set -euo pipefail

# Shows a message on the run's page and in the job's summary. A line break would start a new workflow command.
annotate() {
  local level=$1 text=${2//[$'\r\n']/ }
  printf '::%s title=probe::%s\n' "$level" "${text//%/%25}"
  printf '\n    %s\n\n' "probe: $text" >>"$GITHUB_STEP_SUMMARY"
}

# Ends the step with one of probe's exit codes: 2 for bad usage, and 3 if it could not run.
fail() {
  annotate error "$2"
  exit "$1"
}

set_output() {
  printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"
}

# Takes pairs of an input's name and its value.
require_one_line() {
  while [ $# -gt 0 ]; do
    case $2 in *[$'\r\n']*) fail 2 "The input $1 holds a line break. It takes one line." ;; esac
    shift 2
  done
}

# Takes an input's name and its value.
is_true() {
  case $2 in
    true) return 0 ;;
    false) return 1 ;;
    *) fail 2 "The input $1 takes true or false, not \"$2\"." ;;
  esac
}

# Prints a path as an absolute one, which no program takes for an option.
in_workspace() {
  case $1 in
    /*) printf '%s' "$1" ;;
    *) printf '%s/%s' "$GITHUB_WORKSPACE" "$1" ;;
  esac
}

checksum() {
  printf '%s\n' "$@" | cksum | cut -d ' ' -f 1
}
