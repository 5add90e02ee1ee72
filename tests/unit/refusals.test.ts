import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CallError } from '../../src/main/models/model';
import { asOnTerminal } from '../../src/main/models/python/process';
import { failureOf } from '../../src/main/models/refusals';

const OPTIONS = {
  place: '"m"',
  server: 'http://127.0.0.1:1',
  model: 'm',
  key: 'sk-secret',
  parameters: { temperature: 0, top_k: 5 },
  timeoutSeconds: 1,
};
const failure = (status: number, body: unknown, headers = {}) =>
  failureOf(
    { status, headers: new Headers(headers), body: typeof body === 'string' ? body : JSON.stringify(body) },
    OPTIONS,
  );

test.each<[number, unknown, object]>([
  [
    429,
    { error: { message: 'Check your plan and billing.', details: [{ retryDelay: '7s' }] } },
    { failure: 'transient', waitMs: 7000 },
  ],
  [429, { error: { details: [{ violations: [{ quotaId: 'RequestsPerDayPerProject' }] }] } }, { failure: 'fatal' }],
  [
    429,
    { error: { type: 'rate_limit_error', details: { error_code: 'enforced_spend_limit_reached' } } },
    { failure: 'fatal' },
  ],
  [529, { error: { type: 'overloaded_error' } }, { failure: 'transient' }],
  [413, '<html>Too large</html>', { failure: 'item' }],
  [307, '', { failure: 'fatal' }],
  [422, { detail: "Unexpected fields in the request: {'top_k'}" }, { parameter: 'top_k' }],
  [400, { error: `Unsupported image.${' '.repeat(5)}${'x'.repeat(300)} temperature` }, { failure: 'item' }],
  [400, [{ error: { message: 'API key not valid.' } }], { failure: 'fatal' }],
])('HTTP %d with %j', (status, body, expected) => {
  expect(failure(status, body)).toMatchObject(expected);
});

test('any body gives a short message without the key', () => {
  const bodies = fc
    .tuple(fc.json(), fc.string())
    .chain(([json, text]) =>
      fc.constantFrom(
        json,
        `${text}sk-secret`,
        JSON.stringify({ error: { message: `${text}sk-secret`, details: JSON.parse(json) } }),
      ),
    );
  fc.assert(
    fc.property(fc.integer({ min: 300, max: 599 }), bodies, (status, body) => {
      const error = failure(status, body);
      return error instanceof CallError && !error.message.includes('sk-secret') && error.message.length < 600;
    }),
    { seed: 1 },
  );
});

test("a Python model's progress bars show as their last state", () => {
  expect(asOnTerminal('start\r\n\r 0%\r\u001b[32m100%\u001b[0m\ndone\n')).toBe('start\n100%\ndone\n');
});
