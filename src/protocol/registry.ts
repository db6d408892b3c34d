/** `--live` relays to this API, with a credential from one of these variables. */
export { anthropicMessages as liveProtocol } from './anthropic-messages/index.js';
export { credentialVariables, readUpstream } from './anthropic-messages/upstream.js';
