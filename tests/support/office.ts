// An office network on loopback: a proxy that wants a password, and opens TLS under its own certificate authority.
import { generateKeyPairSync, type KeyObject, sign, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';

/** No name server knows it. Only the proxy does. */
export const HOST = 'provider.test';
export const PASSWORD = 'p4ssw0rd-of-the-proxy';

function der(tag: number, ...parts: (Buffer | string)[]): Buffer {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const { length } = body;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}
const sequence = (...parts: Buffer[]) => der(0x30, ...parts);
const hex = (digits: string) => Buffer.from(digits, 'hex');
const named = (name: string) => sequence(der(0x31, sequence(hex('0603550403'), der(0x0c, name))));
const ECDSA_SHA256 = sequence(hex('06082a8648ce3d040302'));
const IS_AUTHORITY = sequence(hex('0603551d130101ff'), der(0x04, hex('30030101ff')));
const FOR_HOST = sequence(hex('0603551d11'), der(0x04, sequence(der(0x82, HOST))));

function certificate(subject: string, key: KeyObject, extension: Buffer, signer: KeyObject): string {
  const signed = sequence(
    ...[hex('a003020102020101'), ECDSA_SHA256, named('Office')],
    sequence(der(0x17, '200101000000Z'), der(0x17, '491231000000Z')),
    ...[named(subject), key.export({ type: 'spki', format: 'der' }), der(0xa3, sequence(extension))],
  );
  const signature = der(0x03, hex('00'), sign('sha256', signed, signer));
  return new X509Certificate(sequence(signed, ECDSA_SHA256, signature)).toString();
}

/** All that is sent to HOST reaches `upstream`, a loopback server. One that `isOpen` asks for no password. */
export async function startOfficeProxy(upstream: string, { isOpen = false } = {}) {
  const newKeys = () => generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const [root, leaf] = [newKeys(), newKeys()];
  const seen: string[] = [];
  const admits = ({ method, url, headers }: IncomingMessage) => {
    seen.push(`${method} ${url}`);
    return isOpen || headers['proxy-authorization'] === `Basic ${btoa(`me:${PASSWORD}`)}`;
  };
  const forward = (incoming: IncomingMessage, response: ServerResponse) => {
    const { pathname, search } = new URL(incoming.url ?? '', upstream);
    const { method, headers } = incoming;
    const onward = request(new URL(pathname + search, upstream), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    incoming.pipe(onward.on('error', () => response.destroy()));
  };
  const cert = certificate(HOST, leaf.publicKey, FOR_HOST, root.privateKey);
  const inspector = createTlsServer({ cert, key: leaf.privateKey.export({ type: 'pkcs8', format: 'pem' }) }, forward);
  const proxy = createServer((incoming, response) =>
    admits(incoming) ? forward(incoming, response) : response.writeHead(407).end(),
  );
  proxy.on('connect', (incoming, socket) => {
    socket.on('error', () => undefined);
    if (!admits(incoming)) return void socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    if (incoming.url !== `${HOST}:443`) return void socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    inspector.emit('connection', socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  return {
    ...{ address, seen, url: `http://me:${PASSWORD}@${address}` },
    authority: certificate('Office', root.publicKey, IS_AUTHORITY, root.privateKey),
    stop: () => proxy.close().closeAllConnections(),
  };
}
