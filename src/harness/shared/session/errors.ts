import type { SessionError } from '../../../core/codes.js';
import type { Ended } from '../../../core/recording.js';
import { describeEnd } from '../../../process/spawn.js';
import { clip } from '../../../support/text.js';

export const apiError = (said: unknown): SessionError => ({
  code: 'api-error',
  message: `The session ended in an API error: ${clip(String(said), 400)}`,
});

/** `label` is the harness's title and version. `lack` says what was missing from its output, such as "gave no result". */
export const crashError = (label: string, ended: Ended, lack?: string): SessionError => ({
  code: 'crashed',
  message: `${label} ${lack ? `${lack}. It ` : ''}${describeEnd(ended)}.`,
});
