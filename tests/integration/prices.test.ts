// Prices from the price library and from the config, and what a call is recorded to have cost.
import { calcPrice, findProvider } from '@pydantic/genai-prices';
import { expect, test } from 'vitest';
import { entrySchema } from '../../src/main/models/entry';
import { batchPrice, costAt, type Price } from '../../src/main/models/model';
import { priceOf } from '../../src/main/models/prices';
import { DIALECTS } from '../support/providers/server';
import { providerWorkspace } from '../support/providers/workspace';

const price = (model: string, entry: object) => priceOf(entrySchema.parse(entry), model) as Price;

test.each([
  ['openai', 'openai'],
  ['anthropic', 'anthropic'],
  ['gemini', 'google'],
])('%s: every listed model costs what the library works out, on both sides of each tier', (preset, providerId) => {
  const usages = [1000, 100_000, 100_001, 200_001, 272_000, 272_001].map((input) => ({
    input,
    output: 700,
    cacheRead: 300,
    cacheWrite: 200,
  }));
  let compared = 0;
  for (const { id } of findProvider({ providerId })?.models ?? []) {
    const listed = price(id, { preset });
    for (const usage of listed ? usages : []) {
      const tokens = { input_tokens: usage.input, output_tokens: 700, cache_read_tokens: 300, cache_write_tokens: 200 };
      const [plain, batch] = [{}, { processing: 'batch' }].map(
        (priceContext) => calcPrice(tokens, id, { providerId, priceContext })?.total_price as number,
      ) as [number, number];
      expect([id, costAt(listed, usage)]).toEqual([id, expect.closeTo(plain, 9)]);
      expect([id, costAt(batchPrice(listed), usage)]).toEqual([
        id,
        expect.closeTo(batch < plain ? batch : plain / 2, 9),
      ]);
      compared += 1;
    }
  }
  expect(compared).toBeGreaterThan(100);
});

test.each([
  ['gpt-5.4', 'openai', 272_000, 2, 1.5],
  ['gemini-2.5-pro', 'gemini', 200_000, 2, 1.5],
  ['claude-haiku-5-5', 'anthropic', 100_000, 5, 5],
])('%s: a long context reprices the whole request', (model, preset, limit, inputTimes, outputTimes) => {
  const listed = price(model, { preset });
  const long = (limit + 1) * listed.input * inputTimes + 1000 * listed.output * outputTimes;
  expect(costAt(listed, { input: limit + 1, output: 1000 })).toBeCloseTo(long / 1e6, 9);
});

test('a provider is found by its address, and a chosen service tier has its own price', () => {
  expect(price('grok-4', { model_server: 'https://api.x.ai/v1' }).input).toBeGreaterThan(0);
  expect(price('models/gemini-2.5-pro', { model_type: 'gemini' }).input).toBe(1.25);
  expect(price('o3', { extra_body: { service_tier: 'flex' } }).input).toBe(price('o3', {}).input / 2);
});

test.each([
  ['gpt-99', { preset: 'openai' }],
  ['gpt-4o', { preset: 'vllm' }],
  ['gpt-4o', { model_server: 'http://127.0.0.1:8000/v1' }],
  ['gpt-4o', { model_server: 'https://gateway.example/v1' }],
])('%s with %j has no known price', (model, entry) => expect(price(model, entry)).toBeNull());

test("the config's price wins, and its cache prices keep the listed proportions", () => {
  const own = { input: 100, output: 200 };
  const cache = (model: string, preset: string) => {
    const { input, output, cacheRead, cacheWrite, tiers } = price(model, { preset, price: own });
    expect([input, output, tiers]).toEqual([100, 200, undefined]);
    return [cacheRead, cacheWrite].map((rate) => Number(rate?.toFixed(6)));
  };
  expect(cache('claude-fable-5-1', 'anthropic')).toEqual([2.5, 125]);
  expect(cache('claude-unlisted', 'anthropic')).toEqual([10, 125]);
  expect(cache('gpt-5.6', 'openai')).toEqual([10, 125]);
  expect(cache('gpt-4o', 'vllm')).toEqual([100, 100]);
  expect(costAt(batchPrice(price('gpt-4o', { price: own })), { input: 1e6, output: 1e6 })).toBe(150);
});

test('a listed model needs no price in the config, for its cost or for a budget', async () => {
  const settings = { model: 'gpt-4o', temperature: null };
  const { quiz, run, call } = await providerWorkspace(DIALECTS.openai(), undefined, settings);
  const { spent } = await run({ dataset: await quiz(2), frames: 1, budget: 5 });
  expect(spent.cost).toBeCloseTo((2 * (400 * 2.5 + 600 * 1.25 + 10 * 10)) / 1e6, 10);
  expect((await call('models.list', {})).models[0]).toMatchObject({ inputPrice: null, listedPrice: { input: 2.5 } });
});

test.each([
  [false, 0.5],
  [true, 0.5 + 7],
])("OpenRouter's own figure comes before the listed price, with the user's own key: %s", async (byok, cost) => {
  const { quiz, run } = await providerWorkspace(DIALECTS.openrouter({ byok }), undefined, { model: 'openai/gpt-4o' });
  expect((await run({ dataset: await quiz(1), frames: 1 })).spent.cost).toBe(cost);
});
