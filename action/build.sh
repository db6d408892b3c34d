#!/usr/bin/env bash
# Builds probe from the action's own files, and names the folders and keys of the caches.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

# Prints the path of a Node that fits a pattern of versions: the one on PATH, or else one of the runner's tool cache.
find_node() {
  local candidate
  for candidate in node "${RUNNER_TOOL_CACHE:-/opt/hostedtoolcache}"/node/*/*/bin/node; do
    if [[ $("$candidate" --version 2>/dev/null) =~ ^v($1)\. ]]; then
      "$candidate" --print process.execPath
      return
    fi
  done
  return 1
}

# Builds in a copy, because npm takes a package.json above the action's folder for the root of a workspace.
build() {
  rm -rf "$folder"
  mkdir -p "$folder/bin"
  (cd "$GITHUB_ACTION_PATH" && cp -R package.json package-lock.json tsconfig.json matrix.* plugins probes scripts src "$folder") &&
    npm ci --prefix "$folder" --ignore-scripts --include=dev --include=optional --no-audit --no-fund &&
    npm run --prefix "$folder" build
}

write_launcher() {
  printf '#!/usr/bin/env bash\n%s\nexec %q %q "$@"\n' "$1" "$node" "$folder/dist/bin/probe.cjs" >"$folder/bin/probe"
  chmod +x "$folder/bin/probe"
}

case ${INPUT_COMMAND// /} in
  inspect | guard | inspect,guard | guard,inspect) mode=folder ;;
  nightly) mode=nightly ;;
  setup) mode=setup ;;
  *) fail 2 "The input command takes inspect, guard, \"inspect,guard\", nightly or setup, not \"$INPUT_COMMAND\"." ;;
esac

# Outside the workspace, its .npmrc and its version files don't apply.
home=$RUNNER_TEMP/probe-action
mkdir -p "$home"
cd "$home"

# Newer pi releases need Node 22.19. probe itself also runs on the versions of the second pattern.
node=$(find_node '22\.(19|[2-9][0-9])|(2[3-9]|[3-9][0-9])\.[0-9]+' || find_node '20\.(19|[2-9][0-9])|22\.(9|1[0-9])') ||
  fail 3 'probe needs Node 20.19, or 22.9 or newer, and this runner has none. Add actions/setup-node before this step.'

# Only probe and its build see this PATH, so later steps keep their Node.
use_node=
if [ "$node" != "$(node --print process.execPath 2>/dev/null)" ]; then
  PATH=${node%/*}:$PATH
  use_node=$(printf 'export PATH=%q:"%s"' "${node%/*}" "\$PATH")
fi

# A job that uses the action twice builds it once.
folder=$home/build-$(checksum "$GITHUB_ACTION_PATH" "$node")
if [ ! -x "$folder/bin/probe" ]; then
  build || fail 3 'probe could not be built. The log of this step has what npm said.'
  write_launcher "$use_node"
fi

set_output mode "$mode"
set_output node "$node"
set_output bin-folder "$folder/bin"
if [ "$mode" = setup ]; then
  printf '%s\n' "$folder/bin" >>"$GITHUB_PATH"
  exit
fi

# A PROBE_CACHE_DIR of the user's is theirs to keep.
if is_true cache "$INPUT_CACHE" && [ -z "${PROBE_CACHE_DIR:-}" ]; then
  set_output harness-folder "$home/harnesses"
  set_output harness-key "probe-harnesses-$RUNNER_OS-$RUNNER_ARCH-$(checksum "$mode" "$INPUT_VERSIONS" "$INPUT_MATRIX")-"
fi
if [ "$mode" = nightly ] && [ -z "$INPUT_RESULTS" ]; then
  # Each job has a state of its own, so that one can't take another's news.
  job=$(checksum "$GITHUB_WORKFLOW" "$GITHUB_JOB" "$INPUT_MATRIX")
  set_output state-folder "$home/state-$job"
  set_output state-key "probe-state-$RUNNER_OS-$RUNNER_ARCH-$job-"
fi
