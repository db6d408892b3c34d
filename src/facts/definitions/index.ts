import type { FactGroup } from '../definition.js';
import { callFacts } from './calls.js';
import { contextFacts } from './context.js';
import { guardFacts } from './guards.js';
import { hookFacts } from './hooks.js';
import { markerFacts } from './markers.js';
import { processFacts } from './process.js';
import { requestFacts } from './requests.js';

/** The facts that any harness may have. Each harness adds its own. */
export const sharedFacts: FactGroup[] = [
  requestFacts,
  markerFacts,
  contextFacts,
  callFacts,
  guardFacts,
  hookFacts,
  processFacts,
];
