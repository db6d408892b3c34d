// Writes the files that follow from the validator and the fact definitions.
import fs from 'node:fs';
import { editorSchema } from '#src/matrix/schema.js';
import { factsPage } from '#src/report/fact-docs.js';

fs.writeFileSync('matrix.schema.json', editorSchema());
fs.writeFileSync('docs/facts.md', factsPage());
