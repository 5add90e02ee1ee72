// The providers' published limits and token counts for pictures and clips.
import { expect, test, vi } from 'vitest';
import { limitWarnings } from '../../src/main/engine/estimate';
import { capabilitiesOf } from '../../src/main/models/capabilities';
import { entrySchema } from '../../src/main/models/entry';
import type { CallContext } from '../../src/main/models/model';
import { RefusedParameters } from '../../src/main/models/refused-parameters';
import { ServedModel } from '../../src/main/models/served';
import { Settings } from '../../src/main/models/settings';
import { messageOf } from '../../src/shared/errors';
import { canvas } from '../support/pictures';
import { anthropicDialect } from '../support/providers/anthropic';
import { KEY } from '../support/providers/dialect';
import { needle, searcher } from '../support/providers/needle';
import { DIALECTS, type Provider } from '../support/providers/server';
import { startProvider } from '../support/providers/workspace';

const of = (model: string, entry: object) =>
  capabilitiesOf(entrySchema.parse({ temperature: null, ...entry }), model, 'here');
const claude = { preset: 'anthropic' };
const gemini = (resolution?: string) => ({
  preset: 'gemini',
  send_clips: true,
  extra_body: { generationConfig: { mediaResolution: resolution && `MEDIA_RESOLUTION_${resolution}` } },
});

test.each<[string, object, number, number, number]>([
  ['claude-haiku-4-5-20251001', claude, 1920, 1080, 52 * 30],
  ['claude-opus-4-20250514', claude, 1000, 1000, 36 * 36],
  ['claude-opus-4-7', claude, 1920, 1080, 69 * 39],
  ['claude-haiku-5-5', claude, 3840, 2160, 4784],
  ['anthropic/claude-sonnet-5.5', { preset: 'openrouter' }, 5152, 280, 92 * 5],
  ['gpt-4o', {}, 1024, 1024, 765],
  ['gpt-5.2', {}, 1024, 1024, Math.ceil(1024 * 1.2)],
  ['gpt-5.4', {}, 4096, 4096, 3000],
  ['gpt-5.4', { image_detail: 'original' }, 4096, 4096, 12_000],
  ['gpt-5.5', {}, 4096, 4096, 12_000],
  ['gpt-5.6', {}, 4096, 4096, Math.ceil(128 * 128 * 1.2)],
  ['gpt-6-astra', { image_detail: 'high' }, 4096, 4096, 3000],
  ['gemini-3-pro', gemini(), 640, 480, 1120],
  ['gemini-3-pro', gemini('LOW'), 640, 480, 280],
  ['gemini-3-pro', gemini('MEDIUM'), 640, 480, 560],
])('%s with %j counts %d x %d as %d tokens', (model, entry, width, height, tokens) =>
  expect(of(model, entry).pictureTokens({ width, height })).toBe(tokens),
);

test('a second of a clip on Gemini', () => {
  const rates = [of('gemini-2.5-pro', gemini()), of('gemini-3-pro', gemini()), of('gemini-3-pro', gemini('HIGH'))];
  expect(rates.map(({ clipTokensPerSecond }) => clipTokensPerSecond)).toEqual([290, 95, 305]);
});

test.each<[string, object, (number | null)[]]>([
  ['claude-haiku-4-5', claude, [100, 128e6, 10e6, 1568]],
  ['claude-opus-4-6', claude, [600, 128e6, 10e6, 1568]],
  ['claude-haiku-5-5', claude, [600, 128e6, 10e6, 2576]],
  ['claude-opus-4-7', { ...claude, model_server: 'https://aiplatform.googleapis.com' }, [600, 32e6, 10e6, 2576]],
  ['claude-opus-4-7', { ...claude, model_server: 'https://bedrock-mantle.us-east-1.api.aws' }, [600, 32e6, 5e6, 2576]],
  ['gemini-3-pro', { preset: 'gemini' }, [null, 100e6, null, null]],
])('%s with %j has the limits %j', (model, entry, expected) => {
  const { pictures, requestBytes, pictureBytes, side } = of(model, entry).limits;
  expect([pictures, requestBytes, pictureBytes, side(21)]).toEqual(expected);
});

test('a picture of over 30,000 patches is warned of where it is not shrunk', () => {
  const calls = [{ input: 1, output: 1, pictures: 1, size: { width: 6000, height: 6000 } }];
  expect(limitWarnings('m', of('gpt-5.6', {}), calls)).toEqual([expect.stringMatching(/refuses a picture as large/)]);
  expect(limitWarnings('m', of('gpt-5.5', {}), calls)).toEqual([]);
});

test.each<[string, string, number, number, number, RegExp | null]>([
  ['anthropic', 'claude-haiku-4-5', 101, 8, 0, /too many images/],
  ['anthropic', 'claude-opus-5', 101, 8, 0, null],
  ['anthropic', 'claude-opus-5', 21, 2576, 0, null],
  ['anthropic', 'claude-opus-5', 21, 3001, 0, /many-image requests.*Lower the long side/],
  ['anthropic', 'claude-opus-5', 4, 8, 7e6, null],
  ['gemini', 'gemini-3-pro', 3, 8, 6e6, null],
])(
  '%s: the plan for %s warns just where the server refuses %d pictures of %d px and %d bytes',
  async (preset, model, pictures, width, bytes, refusal) => {
    const { url: server } = await startProvider(DIALECTS[preset as Provider]());
    const jpeg = Buffer.concat([await canvas(width, 8, 'red').jpeg().toBuffer(), Buffer.alloc(bytes)]);
    const served = new Settings(
      'm',
      entrySchema.parse({ preset, model, model_server: server, temperature: null }),
      'here',
    ).served();
    const media = { path: '', kind: 'video', frames: pictures, maxSide: width } as const;
    const context = { signal: new AbortController().signal, content: () => Array(pictures).fill(jpeg) } as CallContext;
    const said = await new ServedModel(served, KEY, new RefusedParameters('', '', {}))
      .generate({ parts: [{ type: 'media', media }] }, context)
      .then(({ text }) => text, messageOf);
    expect(said).toMatch(refusal ?? /^A$/);
    // A plan takes a picture for 0.3 bytes a pixel, in base64.
    const side = Math.round(Math.sqrt((4 * bytes) / 3 / 0.3));
    const size = bytes ? { width: side, height: side } : { width, height: 8 };
    const warnings = limitWarnings('m', of(model, { preset, ...(bytes && { max_side: side }) }), [
      { input: 1, output: 1, pictures, size },
    ]);
    expect(warnings).toHaveLength(refusal ? 1 : 0);
  },
);

test.each([
  ['claude-opus-4-7', 2000, 2048],
  ['claude-haiku-5-5', 1568, 2048],
])('a search by %s that was begun at %d px goes on at that size; others get %d', async (model, former, now) => {
  const { server, core, dataset, run, call } = await needle(anthropicDialect(), searcher, { model });
  const sideNow = async () => (await call('runs.plan', { dataset })).side;
  expect(await sideNow()).toBe(now);

  const { models } = Reflect.get(core, 'services');
  const capabilities = models.capabilities('m');
  const asReleased = vi
    .spyOn(models, 'capabilities')
    .mockReturnValue({ ...capabilities, limits: capabilities.formerLimits });
  const { id } = await run({ dataset });
  asReleased.mockRestore();
  expect([await sideNow(), (await run({ dataset })).id, server.asked.length]).toEqual([former, id, 3]);
});
