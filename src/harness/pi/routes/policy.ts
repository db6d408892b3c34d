import type { HarnessPolicy } from '../../routes.js';

export const readPolicy = (): HarnessPolicy => ({ allowed: [], agents: [], sandbox: 'off', explain: () => undefined });
