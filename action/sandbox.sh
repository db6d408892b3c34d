#!/usr/bin/env bash
# Makes bubblewrap and socat usable on a GitHub-hosted runner, which is thrown away after the job.
# Any other runner is someone's machine, so there the script only says what to run.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

# Ubuntu 24.04 denies user namespaces to a program that has no AppArmor profile. Codex's own bubblewrap has none.
restriction=kernel.apparmor_restrict_unprivileged_userns

is_installed() {
  command -v bwrap >/dev/null && command -v socat >/dev/null
}

is_usable() {
  is_installed && bwrap --unshare-user --unshare-net --ro-bind / / true 2>/dev/null
}

install_packages() {
  sudo -n apt-get install --yes --quiet --no-install-recommends bubblewrap socat
}

is_true sandbox "$INPUT_SANDBOX" || exit 0
[ "$RUNNER_OS" = Linux ] || exit 0

if [ "${RUNNER_ENVIRONMENT:-}" = github-hosted ]; then
  # The image's package lists can be out of date.
  if ! is_installed && ! install_packages; then
    sudo -n apt-get update --quiet || true
    install_packages || true
  fi
  if [ "$(sysctl -n "$restriction" 2>/dev/null)" = 1 ]; then
    sudo -n sysctl -w "$restriction=0" || true
  fi
fi

is_usable || annotate warning "bubblewrap or socat doesn't work on this runner, so no harness's sandbox can be tried. \
Run \"sudo apt-get install bubblewrap socat\", and on Ubuntu 24.04 or newer \"sudo sysctl -w $restriction=0\". \
A container must also be allowed to make user namespaces. The input \"sandbox: false\" turns this message off."
