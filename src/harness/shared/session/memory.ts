import { factOf } from '../../../core/fact.js';
import type { Trial } from '../../inspector.js';

/** Whether the session shows which instruction files it got. */
export const isMemoryKnown = ({ observation }: Trial): boolean => factOf(observation.facts, 'memory.loaded') !== null;
