export { problemBlocks } from './remarks.js';
