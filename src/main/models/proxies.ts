// Which proxy a request goes through, by the usual variables.
import { BlockList, isIP } from 'node:net';

export const isLoopback = (address: string | URL): boolean =>
  /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(new URL(address).hostname);

const variable = (name: string): string | undefined =>
  process.env[name.toLowerCase()]?.trim() || process.env[name]?.trim() || undefined;

/** An entry of NO_PROXY is `*`, a range such as 10.0.0.0/8, or a host with its subdomains and perhaps a port. */
function covers(entry: string, url: URL): boolean {
  const bare = (host: string) => host.replace(/^\[|\]$/g, '');
  const host = bare(url.hostname);
  const [, network = '', bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (bits) {
    const version = isIP(network);
    if (!version || version !== isIP(host) || Number(bits) > (version === 4 ? 32 : 128)) return false;
    const [range, family] = [new BlockList(), version === 4 ? 'ipv4' : 'ipv6'] as const;
    range.addSubnet(network, Number(bits), family);
    return range.check(host, family);
  }
  const [, name = entry, port] = isIP(entry) ? [] : (/^\*?\.?(.*?)(?::(\d+))?$/.exec(entry) ?? []);
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  return entry === '*' || host === bare(name) || host.endsWith(`.${name}`);
}

/** The proxy's address, `direct`, or undefined where the variables leave it open. Loopback is always direct. */
export function proxyFor(url: URL): string | 'direct' | undefined {
  const exempt =
    variable('NO_PROXY')
      ?.toLowerCase()
      .match(/[^\s,;]+/g) ?? [];
  if (isLoopback(url) || exempt.some((entry) => covers(entry, url))) return 'direct';
  const proxy = variable(url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY') ?? variable('ALL_PROXY');
  return proxy && (proxy.includes('://') ? proxy.replace(/^socks5h:/, 'socks5:') : `http://${proxy}`);
}

/** The first choice in a proxy script's answer, such as `PROXY proxy.example:8080; DIRECT`. */
export function proxyInScript(answer: string): string | 'direct' {
  const [, kind = '', host] = /^\s*(PROXY|HTTPS|SOCKS5)\s+([^\s;]+)/.exec(answer) ?? [];
  return host ? `${kind === 'PROXY' ? 'http' : kind.toLowerCase()}://${host}` : 'direct';
}
