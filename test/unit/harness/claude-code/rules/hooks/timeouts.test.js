import test from 'ava';

import { finds, mends } from './one-hook.js';

test(mends, 5, 'true', { timeout: 5000 });
test(mends, 180, 'true', { timeout: 180_000 });
for (const timeout of [600, 1200, 1800, 3600, 86_400]) test(finds, undefined, 'npm test', { timeout });
