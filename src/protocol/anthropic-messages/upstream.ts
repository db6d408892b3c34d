import { UsageError } from '../../support/errors.js';
import type { Upstream } from '../protocol.js';
import { anthropicMessages } from './index.js';
import { MessagesMeter } from './meter.js';

/** The variables that can hold a credential, in Claude Code's order of precedence. */
export const credentialVariables = ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'];

const credentialAdvice =
  'Set ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN (for a gateway) or CLAUDE_CODE_OAUTH_TOKEN (subscribers: `claude setup-token`).';

export function readUpstream(env: NodeJS.ProcessEnv): Upstream {
  const variable = credentialVariables.find((name) => env[name]?.trim());
  const secret = variable && env[variable]?.trim();
  if (!variable || !secret) throw new UsageError(`--live needs a credential. ${credentialAdvice}`);
  if (!/^[ -~]+$/.test(secret))
    throw new UsageError(`${variable} holds a line break or another character that no credential has.`);
  const custom = readCustomHeaders(env.ANTHROPIC_CUSTOM_HEADERS ?? '');
  const betas = custom.filter(([name]) => name === 'anthropic-beta').map(([, value]) => value);
  if (variable === 'CLAUDE_CODE_OAUTH_TOKEN') betas.push('oauth-2025-04-20');
  return {
    url: readBaseUrl(env.ANTHROPIC_BASE_URL?.trim() || 'https://api.anthropic.com'),
    protocol: anthropicMessages,
    variable,
    advice: credentialAdvice,
    newMeter: () => new MessagesMeter(),
    authorise(headers) {
      if (variable === 'ANTHROPIC_API_KEY') headers.set('x-api-key', secret);
      else headers.set('authorization', `Bearer ${secret}`);
      for (const [name, value] of custom) if (name !== 'anthropic-beta') headers.set(name, value);
      if (betas.length === 0) return;
      headers.set('anthropic-beta', [headers.get('anthropic-beta'), ...betas].filter(Boolean).join(','));
    },
    redact: makeRedactor([secret, ...custom.flatMap(([, value]) => [value, value.replace(/^(Bearer|Basic) +/i, '')])]),
  };
}

function makeRedactor(secrets: string[]): (text: string) => string {
  const spellings = secrets
    // A stand-in of a few letters, as some gateways take, is no secret and would match inside ordinary words.
    .filter((secret) => secret.length >= 8)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length);
  return (text) => spellings.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text);
}

/** Reads one `Name: value` from each line. An error quotes nothing, since any part of a line may be a secret. */
function readCustomHeaders(text: string): [string, string][] {
  return text.split('\n').flatMap((line, index): [string, string][] => {
    if (line.trim() === '') return [];
    const [, name, value = ''] = /^([\w!#$%&'*+.^`|~-]+)[ \t]*:([\t -~]*)$/.exec(line.trim()) ?? [];
    if (name) return [[name.toLowerCase(), value.trim()]];
    throw new UsageError(`Line ${index + 1} of ANTHROPIC_CUSTOM_HEADERS is not "Name: value" in ASCII.`);
  });
}

function readBaseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new UsageError('ANTHROPIC_BASE_URL must be an http or https URL with no user name, password or query.');
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}
