// Requests, tokens and money for the items that a run has left, and the provider's limits that they would pass.

import { askedMedia, type Item } from '../../shared/items';
import { type Estimate, type RunPlan, totalEstimate } from '../../shared/runs';
import { count, dollars } from '../../shared/text';
import { withBatchOffer } from '../engine/batch/choice';
import { type Call, callFor, estimateOf, limitWarnings, type Shape, shapeOf, UNKNOWN } from '../engine/estimate';
import type { ModelCapabilities } from '../models/capabilities';
import { ItemMediaPlan } from './item-media';
import type { ResolvedRun } from './resolve';
import type { Services } from './services';
import { questionText } from './solvers/question';
import { jobOf } from './steps';

// Rough figures for what cannot be known before a call.

const REPLY_TOKENS = { short: 20, open: 150, verdict: 60 };
const SEARCH = { turns: 5, toolTokens: 500, crop: { width: 640, height: 640 } };

const areaOf = ({ size }: Call): number => (size ? size.width * size.height : 0);

/** One request that holds both. Its `size` is that of its largest picture. */
const joined = (a: Call, b: Call): Call => ({
  input: a.input + b.input,
  output: a.output + b.output,
  pictures: a.pictures + b.pictures,
  size: areaOf(b) > areaOf(a) ? b.size : a.size,
});

/** Each turn of a search sends all that went before it again. */
function searchCalls(capabilities: ModelCapabilities, first: Call): Call[] {
  const added = first.output + capabilities.pictureTokens(SEARCH.crop);
  return Array.from({ length: SEARCH.turns }, (_, turn) => ({
    ...first,
    input: first.input + SEARCH.toolTokens + turn * added,
  }));
}

/** A run that is under way knows better than any rule what its items take. */
function fromOwnCalls({ store, gradebook }: Services, { existing }: ResolvedRun, items: number): Estimate | undefined {
  const done = existing ? gradebook.of(existing).rows.filter((row) => !row.retryable).length : 0;
  const spent = existing && store.calls.spent(existing.id);
  // What batches cost says too little of plain prices.
  if (existing?.settings.allowed?.batch || !spent?.input || spent.calls < done || done < 3 || spent.cost === null)
    return undefined;
  const scaled = (sum: number) => (sum * items) / done;
  return {
    requests: Math.round(scaled(spent.calls)),
    inputTokens: Math.round(scaled(spent.input)),
    outputTokens: Math.round(scaled(spent.output)),
    cost: scaled(spent.cost),
    basis: `From the ${count(done, 'item')} that this run has answered.`,
  };
}

export async function estimateRun(
  services: Services,
  resolved: ResolvedRun,
  items: Item[],
): Promise<Pick<RunPlan, 'estimate' | 'warnings' | 'batch'>> {
  const {
    benchmark,
    dataset,
    model,
    settings,
    choices: { judge },
  } = resolved;
  const plan = new ItemMediaPlan(benchmark, services.store.datasets.media(dataset.id), settings);
  const [capabilities, judgeCapabilities] = [
    services.models.capabilities(model),
    judge && services.models.capabilities(judge.name),
  ];
  // A plan must come at once, so one video and one picture are opened, and the others are taken to be like them.
  const shapes = new Map<string, Shape>();
  for (const item of items) {
    if (askedMedia(item).every(({ kind }) => shapes.has(kind))) continue;
    for (const media of [plan.allToModel(item), plan.toJudge(item) ?? []].flat())
      if (!shapes.has(media.kind)) shapes.set(media.kind, await shapeOf(services.media, media));
  }
  const shape = (medium?: { kind: string }) => shapes.get(medium?.kind ?? '') ?? UNKNOWN;

  const asked = [...new Map(items.map((item) => [jobOf(item, { imported: false }), item])).values()];
  const answers = asked.flatMap((item) => {
    const text = (settings.prompts.system?.text ?? '') + questionText(item, benchmark.solver, settings, {});
    const call = plan
      .allToModel(item)
      .map((media) => callFor(capabilities, media, shape(media), '', 0))
      .reduce(
        joined,
        callFor(capabilities, undefined, UNKNOWN, text, REPLY_TOKENS[item.kind === 'open' ? 'open' : 'short']),
      );
    return settings.search?.tools
      ? searchCalls(capabilities, call)
      : Array.from({ length: benchmark.solver.mostCalls?.(item) ?? 1 }, () => call);
  });
  const judgePrompt = Object.values(judge?.prompts ?? {})[0]?.text ?? '';
  const verdicts = judgeCapabilities
    ? items
        .filter((item) => item.kind === 'open')
        .map((item) =>
          callFor(
            judgeCapabilities,
            plan.toJudge(item),
            shape(item.media),
            judgePrompt + item.source.question + item.source.answer,
            REPLY_TOKENS.verdict,
          ),
        )
    : [];

  const assumed = [
    'short replies with no hidden reasoning',
    settings.search?.tools && `${SEARCH.turns} turns a search`,
    verdicts.length > 0 && 'a verdict on every open answer',
    'no cache discount',
  ];
  const basis = `Assumes ${assumed.filter(Boolean).join(', ')}.`;
  const parts: [string, Estimate][] = [[model, estimateOf(capabilities, answers, basis)]];
  if (judge && judgeCapabilities) parts.push([judge.name, estimateOf(judgeCapabilities, verdicts, basis)]);
  const whole = fromOwnCalls(services, resolved, items.length) ?? totalEstimate(parts.map(([, part]) => part));
  const { estimate, batch } = withBatchOffer(services.models, whole, parts, settings.allowed?.batch);
  const { budget } = settings.allowed ?? {};
  const spent = (resolved.existing && services.store.calls.spent(resolved.existing.id).cost) ?? 0;
  const warnings = [
    ...limitWarnings(model, capabilities, answers),
    ...(judge && judgeCapabilities ? limitWarnings(judge.name, judgeCapabilities, verdicts) : []),
  ];
  if (budget !== undefined && spent + (estimate.cost ?? 0) > budget)
    warnings.push(`The budget of ${dollars(budget)} is likely to stop the run before its end.`);
  return { estimate, warnings, batch };
}
