import { execa } from 'execa';

const asRoot = process.getuid() === 0 ? [] : ['--map-root-user'];

/** Whether this machine gives the private mount namespace that managed settings need. */
export const mayMount = !(
  await execa('unshare', [...asRoot, '--mount', 'mount', '-n', '--bind', '/etc', '/etc'], { reject: false })
).failed;
