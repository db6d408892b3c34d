import type { Harness } from './harness.js';
import type { Inspector } from './inspector.js';
import { harnesses } from './registry.js';

// Only the commands that read a user's configuration import this file, so the others start without the inspectors.

/** Each harness's inspector, in the order of the registry. */
export const inspectors: Inspector[] = await Promise.all(harnesses.map((harness) => harness.loadInspector()));

export const inspectorOf = (harness: Harness): Inspector => inspectors[harnesses.indexOf(harness)] as Inspector;
