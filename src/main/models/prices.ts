// What a model costs: the config's price, or else the one that the genai-prices library lists. It never goes online.
import { createRequire } from 'node:module';
import type * as Library from '@pydantic/genai-prices';
import type { Rates } from '../../shared/models';
import type { PriceQuery } from '../../shared/models-api';
import type { PresetName } from '../../shared/models-presets';
import { entrySchema, type ModelEntry, presetOf, writtenServers } from './entry';
import type { Price } from './model';

/** The library's names. Any other provider is found by its address. */
const PROVIDER_IDS: Partial<Record<PresetName, string>> = {
  openai: 'openai',
  azure: 'azure',
  anthropic: 'anthropic',
  gemini: 'google',
  openrouter: 'openrouter',
};
/** Multiples of the input price, for a Claude model that the library lacks. */
const CLAUDE_CACHE = { input: 1, cacheRead: 0.1, cacheWrite: 1.25 };

/** Loaded on first use, since it takes 40 ms. */
const library = (): typeof Library => createRequire(import.meta.url)('@pydantic/genai-prices');

function fromLibrary(listed: Library.ModelPrice): Price {
  const ratesAbove = (tokens: number) => {
    const rate = (name: string) => {
      const price = listed[`${name}_mtok`];
      return typeof price === 'object'
        ? (price.tiers.findLast(({ start }) => start <= tokens)?.price ?? price.base)
        : price;
    };
    const [input = 0, output = 0, cacheRead, cacheWrite] = ['input', 'output', 'cache_read', 'cache_write'].map(rate);
    return { input, output, cacheRead, cacheWrite };
  };
  const starts = Object.values(listed).flatMap((price) => (typeof price === 'object' ? price.tiers : []));
  const tiers = [...new Set(starts.map(({ start }) => start))].sort((a, b) => a - b);
  return { ...ratesAbove(0), tiers: tiers.map((above) => ({ above, ...ratesAbove(above) })) };
}

/** Today's price at the entry's provider. Null for a model that is not listed, and on a server of the user's own. */
function listedPrice(entry: ModelEntry, model: string): Price | null {
  const providerId = PROVIDER_IDS[presetOf(entry)];
  const [providerApiUrl] = writtenServers(entry);
  if (!providerId && !providerApiUrl?.startsWith('https:')) return null;
  const provider = library().findProvider(providerId ? { providerId } : { providerApiUrl });
  if (!provider) return null;
  const listedFor = (priceContext: Library.PriceContext) =>
    library().calcPrice({}, model.replace(/^models\//, ''), { providerId: provider.id, priceContext })?.model_price;
  const standard = listedFor({});
  if (!standard) return null;
  const [chosen = standard, batch = standard] = [
    listedFor({ service_tier: String(entry.extra_body?.service_tier) }),
    listedFor({ processing: 'batch' }),
  ];
  // For a model without batch prices, the library gives the standard ones.
  const hasBatch = JSON.stringify(batch) !== JSON.stringify(standard);
  return { ...fromLibrary(chosen), isListed: true, batch: hasBatch ? fromLibrary(batch) : undefined };
}

/** The same for a model in a form, to be shown. */
export function listedRates({ preset = 'custom', model, server }: PriceQuery): Rates | null {
  const price = listedPrice(entrySchema.parse({ preset, model_server: server }), model);
  return (
    price && { input: price.input, output: price.output, cacheRead: price.cacheRead, cacheWrite: price.cacheWrite }
  );
}

export function priceOf(entry: ModelEntry, model: string): Price | null {
  const listed = listedPrice(entry, model);
  if (!entry.price) return listed;
  const { input, output, cache_read, cache_write } = entry.price;
  // Cache prices keep their listed proportion to the input's. Where none is known, the full price stands in.
  const like = listed?.input ? listed : entry.model_type === 'claude' ? CLAUDE_CACHE : undefined;
  const scaled = (rate: number | undefined) => (like && rate !== undefined ? (input * rate) / like.input : input);
  return {
    input,
    output,
    cacheRead: cache_read ?? scaled(like?.cacheRead),
    cacheWrite: cache_write ?? scaled(like?.cacheWrite),
  };
}
