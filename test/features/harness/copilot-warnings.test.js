import { testWarningsOn } from '../../helpers/inspect/copilot-mistakes.js';

testWarningsOn('1.0.102');
