import { createRequire } from 'node:module';

const require = createRequire(import.meta.resolve('@microsoft/jest-sarif'));
const ajv = new (require('ajv'))({ schemaId: 'auto', format: 'full' });
ajv.addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'));

/** Checks a log against SARIF's own schema. */
export const validateSarif = ajv.compile(require('./schemas/sarif-2.1.0-rtm.5.json'));
