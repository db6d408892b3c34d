import type { Trial } from '../../inspector.js';

/** Whether the session shows which instruction files it got. */
export const isMemoryKnown = ({ observation }: Trial): boolean => (observation.facts['memory.loaded'] ?? null) !== null;
