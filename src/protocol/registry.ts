/** `--live` relays to this API, with a credential from one of these variables. */
export { credentialVariables, readUpstream } from './anthropic-messages/upstream.js';
