// Writes the files that follow from the validator, the fact definitions and the table of finding codes.
import fs from 'node:fs';
import { editorSchema } from '#src/matrix/schema/keys.js';
import { factsPage } from '#src/report/docs/facts.js';
import { withFindingCodes } from '#src/report/docs/findings.js';

fs.writeFileSync('matrix.schema.json', editorSchema());
fs.writeFileSync('docs/facts.md', factsPage());
fs.writeFileSync('docs/inspect.md', withFindingCodes(fs.readFileSync('docs/inspect.md', 'utf8')));
