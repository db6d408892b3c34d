// Writes the files that follow from the validator, the fact definitions and the table of finding codes.
import fs from 'node:fs';
import { editorSchema } from '#src/matrix/schema.js';
import { factsPage } from '#src/report/fact-docs.js';
import { withFindingCodes } from '#src/report/finding-docs.js';

fs.writeFileSync('matrix.schema.json', editorSchema());
fs.writeFileSync('docs/facts.md', factsPage());
fs.writeFileSync('docs/inspect.md', withFindingCodes(fs.readFileSync('docs/inspect.md', 'utf8')));
