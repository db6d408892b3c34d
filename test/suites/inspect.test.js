import { loadSuite } from '../helpers/suite.js';

await loadSuite('inspect');
