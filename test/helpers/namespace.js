import { execaSync } from 'execa';

const asRoot = process.getuid() === 0 ? [] : ['--map-root-user'];

/** Whether this machine gives the private mount namespace that managed settings need. */
export const mayMount = !execaSync('unshare', [...asRoot, '--mount', 'mount', '-n', '--bind', '/etc', '/etc'], {
  reject: false,
}).failed;

/** Whether Claude Code's sandbox can start here. */
export const hasSandbox = !execaSync('bwrap', ['--unshare-all', '--dev-bind', '/', '/', 'socat', '-V'], {
  reject: false,
}).failed;
