// Loaded ahead of the app. Notes each connection and name lookup of this process, and lets none leave loopback.
const dgram = require('node:dgram');
const dns = require('node:dns');
const { appendFileSync } = require('node:fs');
const net = require('node:net');

const note = (line) => appendFileSync(process.env.FRAMEJUDGE_TEST_NETWORK_LOG, `${line}\n`);

function watch(owner, name, targetOf) {
  const original = owner[name];
  owner[name] = function (...args) {
    const target = targetOf(...args.flat());
    note(`${name} ${target}`);
    if (!/^127\.0\.0\.1(?::\d+)?$/.test(target)) throw new Error(`A test may not reach ${target}.`);
    return original.apply(this, args);
  };
}

watch(net.Socket.prototype, 'connect', (first, host) =>
  typeof first === 'object' ? (first.path ?? `${first.host}:${first.port}`) : `${host}:${first}`,
);
watch(dgram.Socket.prototype, 'send', () => 'a datagram');
for (const owner of [dns, dns.promises])
  for (const name of Object.keys(owner).filter((own) => /^(?:lookup|resolve|reverse)/.test(own)))
    watch(owner, name, String);
require('node:module').syncBuiltinESMExports();
note(`watching ${process.type ?? 'node'}`);
