// Writes matrix.schema.json from the validator.
import fs from 'node:fs';
import { editorSchema } from '#src/matrix/schema.js';

fs.writeFileSync('matrix.schema.json', editorSchema());
