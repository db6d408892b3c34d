export { readLeniently, syntaxEdits } from '../../lenient-json.js';
