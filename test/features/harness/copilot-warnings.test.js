import test from 'ava';
import { warnsOfMistakes } from '../../helpers/copilot-mistakes.js';

test('each mistake that Copilot CLI ignores is a warning at its place, and no oddity is', warnsOfMistakes, '1.0.102');
