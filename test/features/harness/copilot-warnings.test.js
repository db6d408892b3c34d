import { testWarningsOn } from '../../helpers/copilot-mistakes.js';

testWarningsOn('1.0.102');
