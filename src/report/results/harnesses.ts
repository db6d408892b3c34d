export { reportBlocks as reportBlocksOf, runBlocks as runBlocksOf } from './report.js';
