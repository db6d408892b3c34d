import { createRequire } from 'node:module';
import type * as Undici from 'undici';
import { UsageError } from '../support/errors.js';

export type Transport = (url: string, request: Undici.RequestInit) => Promise<Undici.Response>;

/** Returns a `fetch` that goes through the proxies that these variables name. */
export function openTransport(env: NodeJS.ProcessEnv): Transport {
  const options = {
    httpProxy: readProxy(env, 'HTTP_PROXY'),
    httpsProxy: readProxy(env, 'HTTPS_PROXY'),
    noProxy: env.no_proxy || env.NO_PROXY || '',
    // Many proxies allow a tunnel to port 443 alone.
    proxyTunnel: false,
  };
  // Loaded this way, undici stays out of the bundle and costs a scripted run nothing.
  const { EnvHttpProxyAgent, fetch }: typeof Undici = createRequire(import.meta.url)('undici');
  // The constructor prints a notice that its interface is experimental, which is of no use to a user.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    const dispatcher = new EnvHttpProxyAgent(options);
    return (url, request) => fetch(url, { ...request, dispatcher });
  } finally {
    process.emitWarning = emitWarning;
  }
}

function readProxy(env: NodeJS.ProcessEnv, variable: string): string {
  const name = env[variable.toLowerCase()]?.trim() ? variable.toLowerCase() : variable;
  const written = env[name]?.trim();
  if (!written) return '';
  const url = written.includes('://') ? written : `http://${written}`;
  if (/^https?:/i.test(url) && URL.canParse(url)) return url;
  throw new UsageError(`${name} must be the URL of an http or https proxy.`);
}
