#!/usr/bin/env bash
# Finds the commit to compare with, and fetches it if the clone lacks it. probe itself never fetches.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

without_base() {
  annotate "$1" "$2 There is no base to compare with, so every finding and open route counts."
  exit 0
}

commit_of() {
  git rev-parse --verify --quiet --end-of-options "$1^{commit}"
}

is_shallow() {
  [ "$(git rev-parse --is-shallow-repository)" = true ]
}

# The token goes to git as a variable, so it is in no file and on no command line. Only GitHub's own host gets it.
lend_token() {
  [ -n "$INPUT_TOKEN" ] || return 0
  git config --get-urlmatch http.extraheader "$GITHUB_SERVER_URL/" >/dev/null && return 0
  local index=${GIT_CONFIG_COUNT:-0} login
  login=$(printf 'x-access-token:%s' "$INPUT_TOKEN" | base64 | tr -d '\n')
  export "GIT_CONFIG_KEY_$index=http.$GITHUB_SERVER_URL/.extraheader"
  export "GIT_CONFIG_VALUE_$index=AUTHORIZATION: basic $login"
  export GIT_CONFIG_COUNT=$((index + 1))
}

fetch() {
  GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-tags --no-recurse-submodules "$@"
}

# Prints the commit that a name stands for, after fetching it if need be.
obtain() {
  local name=${1#origin/}
  commit_of "$1" && return
  commit_of "refs/remotes/origin/$name" && return
  # git would take any other text for an option, or for a refspec that writes a ref.
  case $name in [-+]*) return 1 ;; esac
  git check-ref-format --allow-onelevel "$name" || return 1
  # --depth would make a whole clone shallow.
  if is_shallow; then fetch --depth=1 origin "$name"; else fetch origin "$name"; fi || return 1
  commit_of FETCH_HEAD
}

# Prints the commit at which HEAD left a branch. A shallow clone is deepened until it holds that commit.
find_merge_base() {
  local depth
  for depth in --deepen=50 --deepen=1000 --unshallow; do
    git merge-base "$1" HEAD && return
    is_shallow || return 1
    fetch "$depth" origin "$1" "$(commit_of HEAD)" || return 1
  done
  git merge-base "$1" HEAD
}

find_pull_request_base() {
  local parents tip
  # A shallow clone hides a commit's parents from every command but this one.
  parents=$(git cat-file commit HEAD | sed -n -e '/^$/q' -e 's/^parent //p' | tr '\n' ' ') || true
  # GitHub's merge commit has the base first. The event's own base can be older than that.
  if [[ $parents =~ ^([0-9a-f]+)\ "$EVENT_PULL_HEAD"\ $ ]]; then
    obtain "${BASH_REMATCH[1]}"
  else
    tip=$(obtain "$EVENT_BASE") && find_merge_base "$tip"
  fi
}

require_one_line path "$INPUT_PATH" base "$INPUT_BASE"
[ "$INPUT_BASE" != none ] || exit 0
cd "$(in_workspace "$INPUT_PATH")" 2>/dev/null || fail 2 "The input path names no folder: $INPUT_PATH"
head=$(commit_of HEAD) || fail 3 "git finds no commit in the folder $INPUT_PATH. Add actions/checkout before this step, or set \"base: none\"."
lend_token
advice='Give actions/checkout "fetch-depth: 0", or set "base: none".'

if [ "${INPUT_BASE:-auto}" != auto ]; then
  commit=$(obtain "$INPUT_BASE") || fail 2 "The base \"$INPUT_BASE\" is not in the clone, and could not be fetched. $advice"
elif [ -n "$EVENT_PULL_HEAD" ]; then
  # By default, pull_request_target checks out the base branch, which would always equal its own base.
  if [ "$GITHUB_EVENT_NAME" = pull_request_target ] && [ "$head" = "$GITHUB_SHA" ]; then
    fail 2 'The checkout is of the base branch, and not of the pull request. Use the event pull_request.'
  fi
  commit=$(find_pull_request_base) || fail 3 "The pull request's base could not be fetched. $advice"
elif [ -z "$EVENT_BASE" ]; then
  without_base notice "The event $GITHUB_EVENT_NAME names no earlier commit."
elif [[ $EVENT_BASE =~ ^0+$ ]]; then
  without_base notice 'This push made a new branch or tag.'
elif ! commit=$(obtain "$EVENT_BASE"); then
  [ "$EVENT_FORCED" != true ] || without_base warning 'The commit before this forced push is gone.'
  fail 3 "The base $EVENT_BASE could not be fetched. $advice"
fi

# A partial clone fetches a commit's files only when something reads them.
if git config --get-regexp '^remote\..*\.promisor$' >/dev/null; then
  git -C "$(git rev-parse --show-toplevel)" archive "$commit" >/dev/null || fail 3 "The base's files could not be fetched."
fi
echo "The base is $commit."
set_output commit "$commit"
