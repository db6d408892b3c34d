import { UsageError } from '../../support/errors.js';
import type { Upstream } from '../protocol.js';
import { anthropicMessages } from './index.js';
import { MessagesMeter } from './meter.js';

/** In Claude Code's own order of precedence. */
export const credentialVariables = ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'];

const credentialAdvice =
  'Set ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN (for a gateway) or CLAUDE_CODE_OAUTH_TOKEN (subscribers: `claude setup-token`).';

export function readUpstream(env: NodeJS.ProcessEnv): Upstream {
  const variable = credentialVariables.find((name) => env[name]?.trim());
  const secret = variable && env[variable]?.trim();
  if (!variable || !secret) throw new UsageError(`--live needs a credential. ${credentialAdvice}`);
  if (!/^[ -~]+$/.test(secret))
    throw new UsageError(`${variable} holds a line break or another character that no credential has.`);
  return {
    url: readBaseUrl(env.ANTHROPIC_BASE_URL?.trim() || 'https://api.anthropic.com'),
    protocol: anthropicMessages,
    variable,
    advice: credentialAdvice,
    newMeter: () => new MessagesMeter(),
    authorise(headers) {
      if (variable === 'ANTHROPIC_API_KEY') return headers.set('x-api-key', secret);
      headers.set('authorization', `Bearer ${secret}`);
      if (variable !== 'CLAUDE_CODE_OAUTH_TOKEN') return;
      headers.set('anthropic-beta', [headers.get('anthropic-beta'), 'oauth-2025-04-20'].filter(Boolean).join(','));
    },
    // A stand-in of a few letters, as some gateways take, is no secret and would match inside ordinary words.
    redact: (text) => (secret.length < 8 ? text : text.replaceAll(secret, '[redacted]')),
  };
}

function readBaseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new UsageError('ANTHROPIC_BASE_URL must be an http or https URL with no user name, password or query.');
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}
