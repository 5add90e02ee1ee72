// Makes the global fetch use the user's proxy and the system's certificates. Node's own ignores both.
import { readFileSync } from 'node:fs';
import tls from 'node:tls';
import type { Dispatcher } from 'undici';
import { Memo } from '../formats/memo';
import { proxyFor, proxyInScript } from './proxies';

/** Each names a file of certificates. Python's tools read the last three. */
const CERTIFICATE_VARIABLES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE'];
const UNTRUSTED = /SELF_SIGNED_CERT|UNABLE_TO_(?:GET_ISSUER_CERT|VERIFY_LEAF)|CERT_UNTRUSTED/;

/** Answers as a proxy script does. Only the desktop app can ask the system. */
export type SystemProxy = (url: string) => Promise<string>;

let systemProxy: SystemProxy | undefined;
let isInstalled = false;
let trusted: tls.SecureContext | undefined;
const agents = new Memo<string, Dispatcher>(16);
/** The proxy that each origin last went through. */
const used = new Map<string, string>();

/** Made on the first use of TLS, since reading the system's store can take a second. */
function trustedContext(): tls.SecureContext {
  const named = () =>
    CERTIFICATE_VARIABLES.flatMap((name) => {
      try {
        return readFileSync(process.env[name] ?? '', 'utf8');
      } catch {
        return [];
      }
    });
  // Node before 22.15 has only its own list.
  const stored = () => (['default', 'system'] as const).flatMap((store) => tls.getCACertificates?.(store) ?? []);
  trusted ??= tls.createSecureContext({ ca: [...new Set([...tls.rootCertificates, ...stored(), ...named()])] });
  return trusted;
}

async function agentFor(url: URL): Promise<Dispatcher> {
  const { Agent, ProxyAgent } = await import('undici');
  const proxy = proxyFor(url) ?? proxyInScript((await systemProxy?.(url.href).catch(() => '')) ?? '');
  if (proxy === 'direct') used.delete(url.origin);
  else used.set(url.origin, proxy);
  const usesTls = url.protocol === 'https:' || proxy.startsWith('https:');
  return agents.get(`${proxy} ${usesTls}`, () => {
    const connect = usesTls ? { secureContext: trustedContext() } : undefined;
    if (proxy === 'direct') return new Agent({ connect });
    if (/^(?:https?|socks5):$/.test(URL.parse(proxy)?.protocol ?? ''))
      // Many proxies allow a tunnel only to port 443, so plain HTTP goes without one.
      return new ProxyAgent({ uri: proxy, requestTls: connect, proxyTls: connect, proxyTunnel: false });
    // Going direct could send what the user meant for the proxy.
    const fault = new Error('The proxy must be an address like http://proxy.example:8080');
    return new Agent({ connect: (_options, done) => done(fault, null) });
  });
}

/** Chooses the way for each request, and for each redirect. `options` are laid over fetch's own. */
export function dispatcherWith(options: Partial<Dispatcher.DispatchOptions> = {}): object {
  return {
    dispatch(request: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): boolean {
      void agentFor(new URL(String(request.origin)))
        .then((agent) => agent.dispatch({ ...request, ...options }, handler))
        .catch((error) => handler.onError?.(error));
      return true;
    },
  };
}

/** Nothing is loaded or read until the first request. */
export function installNetwork(askSystem?: SystemProxy): void {
  systemProxy = askSystem ?? systemProxy;
  if (isInstalled) return;
  isInstalled = true;
  const [plain, dispatcher] = [globalThis.fetch, dispatcherWith()];
  globalThis.fetch = (input, init) => plain(input, { dispatcher, ...init } as RequestInit);
}

/** What to do about a request that failed on its way, where a certificate or a proxy may be why. */
export function networkRemedy(address: string, cause: string): string | undefined {
  if (UNTRUSTED.test(cause))
    return "If your network has its own certificate authority, add it to the system's store or name its file in NODE_EXTRA_CA_CERTS.";
  const { origin, hostname } = new URL(address);
  const proxy = used.get(origin);
  // Its address may hold a password.
  const shown = URL.parse(proxy ?? '')?.host;
  return (
    proxy &&
    `It goes through the proxy${shown ? ` ${shown}` : ''}. Check HTTPS_PROXY and HTTP_PROXY, or add ${hostname} to NO_PROXY.`
  );
}
