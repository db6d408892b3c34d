export { bisectBlocks } from './answers/bisect.js';
export { lockdownBlocks } from './answers/lockdown.js';
export { whyBlocks } from './answers/why.js';
