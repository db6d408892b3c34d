export { describeUnknownFact, families, fixedFacts, isFact, isFactPattern, isNumber } from '../facts/catalogue.js';
