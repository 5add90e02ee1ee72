// Requests, tokens and money for the items that a run has left, and the provider's limits that they would pass.

import { attemptsOf } from '../../shared/attempts';
import { askedMedia, type Item } from '../../shared/items';
import { type Estimate, type RunPlan, totalEstimate } from '../../shared/runs';
import { count, dollars } from '../../shared/text';
import { withBatchOffer } from '../engine/batch/choice';
import { type Call, callFor, estimateOf, limitWarnings, type Shape, shapeOf, UNKNOWN } from '../engine/estimate';
import { replyLengths } from '../engine/reply-lengths';
import { hashOf } from '../formats/hash';
import { framesAtItsRate } from '../media/request';
import type { MediaRequest, MediaService } from '../media/service';
import type { ModelCapabilities } from '../models/capabilities';
import type { Run } from '../store/runs';
import { ItemMediaPlan } from './item-media';
import type { ResolvedRun } from './resolve';
import type { Services } from './services';
import { questionText } from './solvers/question';
import { jobOf } from './steps';
import { type Stored, storedReplies } from './stored-replies';
import { dueForJudge, estimateVerdicts } from './verdict-estimate';

// Rough figures for what cannot be known before a call.

const REPLY_TOKENS = { short: 20, open: 150 };
/** No provider caches a shorter prefix. */
const LEAST_CACHED_TOKENS = 512;
/** A search may take `spread` times as many turns, or as few. */
const SEARCH = { turns: 5, spread: 2, toolTokens: 500, crop: { width: 640, height: 640 } };

/** At a frame rate a video's length sets its cost, so this many are looked at. */
const LENGTHS_READ = 16;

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
  return Array.from({ length: SEARCH.turns }, (_, turn) => {
    const input = first.input + SEARCH.toolTokens + turn * added;
    const cacheRead = turn ? input - added : 0;
    return { ...first, input, cacheRead, cacheWrite: input - cacheRead, pictures: first.pictures + turn };
  });
}

/** The calls that the answers would take, but for the turns that are stored. */
function answerCalls(
  { benchmark: { solver }, settings }: ResolvedRun,
  capabilities: ModelCapabilities,
  shown: (item: Item) => [MediaRequest, Shape][],
  asked: { item: Item; stored?: Stored }[],
): Call[] {
  const prefixes = new Set<string | undefined>();
  return asked.flatMap(({ item, stored }) => {
    if (stored && stored.lacks !== 'answer') return [];
    const text = (settings.prompts.system?.text ?? '') + questionText(item, solver, settings, {});
    const words = callFor(
      capabilities,
      undefined,
      UNKNOWN,
      text,
      REPLY_TOKENS[item.kind === 'open' ? 'open' : 'short'],
    );
    const media = shown(item);
    const seen = media.map(([request, shape]) => callFor(capabilities, request, shape, '', 0));
    const call = seen.reduce(joined, words);
    const [first] = media[0] ?? [];
    const prefix = first?.kind === 'video' ? [first.path, first.start, first.end].join() : undefined;
    const tokens = seen[0]?.input ?? 0;
    if (prefix && tokens >= LEAST_CACHED_TOKENS) call[prefixes.has(prefix) ? 'cacheRead' : 'cacheWrite'] = tokens;
    prefixes.add(prefix);
    const turns = settings.search?.tools
      ? searchCalls(capabilities, call)
      : Array(solver.mostCalls?.(item) ?? 1).fill(call);
    const cacheRead = call.cacheRead ?? call.cacheWrite;
    const again = settings.search?.tools ? turns : turns.map(() => ({ ...call, cacheWrite: 0, cacheRead }));
    const all = attemptsOf(item, settings).flatMap((_, index) => (index ? again : turns));
    return all.slice(Math.min(stored?.turns ?? 0, all.length - 1));
  });
}

/** By path. Among many videos, each is taken to be as long as the one before it that was looked at. */
async function lengthsOf(media: MediaService, requests: MediaRequest[]): Promise<Map<string, number | undefined>> {
  const paths = [...new Set(requests.flatMap(({ kind, path, end }) => (kind === 'video' && !end ? path : [])))];
  const stride = Math.ceil(paths.length / LENGTHS_READ);
  const read = await Promise.all(paths.filter((_, index) => index % stride === 0).map((path) => media.seconds(path)));
  return new Map(paths.map((path, index) => [path, read[Math.floor(index / stride)]]));
}

/** A run that is under way knows better than any rule what its items take. */
function fromOwnCalls({ store, gradebook }: Services, { existing }: ResolvedRun, items: number): Estimate | undefined {
  const done = existing ? gradebook.of(existing).rows.filter((row) => !row.retryable).length : 0;
  const spent = existing && store.calls.spent(existing.id);
  // What batches cost says too little of plain prices.
  if (existing?.settings.allowed?.batch || !spent?.input || spent.calls < done || done < 3 || spent.cost === null)
    return undefined;
  const scaled = (sum: number) => (sum * items) / done;
  const margin = 1 + Math.max(0.1, 1.5 / Math.sqrt(done));
  return {
    requests: Math.round(scaled(spent.calls)),
    stored: 0,
    inputTokens: Math.round(scaled(spent.input)),
    outputTokens: Math.round(scaled(spent.output)),
    cost: scaled(spent.cost),
    costRange: [scaled(spent.cost) / margin, scaled(spent.cost) * margin],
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
    existing,
    choices: { judge },
  } = resolved;
  const plan = new ItemMediaPlan(benchmark, services.store.datasets.media(dataset.id), settings);
  const capabilities = services.models.capabilities(model);
  // A plan must come at once, so one video and one picture are opened, and the others are taken to be like them.
  const shapes = new Map<string, Shape>();
  for (const item of items) {
    if (askedMedia(item).every(({ kind }) => shapes.has(kind))) continue;
    for (const media of plan.allToModel(item))
      if (!shapes.has(media.kind)) shapes.set(media.kind, await shapeOf(services.media, media));
  }
  const { fps, frames } = settings.sampling ?? {};
  const atRate = fps ? items.flatMap((item) => plan.allToModel(item)) : [];
  const lengths = await lengthsOf(services.media, atRate);
  const shape = ({ kind, path, end }: MediaRequest): Shape => {
    const first = shapes.get(kind) ?? UNKNOWN;
    return fps && kind === 'video' ? { ...first, duration: end ?? lengths.get(path) ?? first.duration } : first;
  };
  const isTooLong = atRate.some(
    (media) => media.kind === 'video' && (framesAtItsRate(media, shape(media)) ?? 0) > media.frames,
  );

  const stored = await storedReplies(services, resolved, items);
  const storedFor = (item: Item) => stored.get(jobOf(item, { imported: false }));
  const asked = [...new Map(items.map((item) => [jobOf(item, { imported: false }), item])).values()];
  const answers = answerCalls(
    resolved,
    capabilities,
    (item) => plan.allToModel(item).map((media) => [media, shape(media)]),
    asked.map((item) => ({ item, stored: storedFor(item) })),
  );
  const needsVerdict = (item: Item) => {
    const { lacks = 'answer' } = storedFor(item) ?? {};
    return lacks === 'verdict' || (lacks === 'answer' && item.kind === 'open');
  };
  // A run's own judge may have its verdicts out in a batch.
  const hasNewJudge = existing && judge && hashOf(existing.judge) !== hashOf(judge);
  const pending = new Set(items.map(({ id }) => id));
  const rejudged = hasNewJudge ? dueForJudge(services, existing, judge).filter(({ id }) => !pending.has(id)) : [];
  const judged = [
    ...items.filter(needsVerdict).flatMap((item) => {
      const { verdicts = 0 } = storedFor(item) ?? {};
      const due = attemptsOf(item, settings);
      return due.slice(Math.min(verdicts, due.length - 1));
    }),
    ...rejudged,
  ];
  const verdicts = judge && (await estimateVerdicts(services, { datasetId: dataset.id, settings }, judge, judged));

  const workIn = ({ selection, search, prompts }: Run['settings']) =>
    hashOf([selection.tasks, !search?.tools, prompts]);
  const isOnDataset = (run: Run) => run.kind === 'evaluation' && run.datasetId === dataset.id;
  const replies = replyLengths(services, model, (run) => isOnDataset(run) && workIn(run.settings) === workIn(settings));
  const assumes = `Assumes media like the first${settings.search?.tools ? `, and ${SEARCH.turns} turns a search` : ''}.`;
  const ofAnswers = estimateOf(capabilities, answers, replies, assumes);
  if (settings.search?.tools && ofAnswers.costRange)
    ofAnswers.costRange = [ofAnswers.costRange[0] / SEARCH.spread, ofAnswers.costRange[1] * SEARCH.spread];
  ofAnswers.stored = [...stored.values()].reduce((sum, { turns, verdicts }) => sum + turns + verdicts, 0);
  const parts: [string, Estimate][] = [[model, ofAnswers]];
  if (judge && verdicts) parts.push([judge.name, verdicts.estimate]);
  const isLikeTheRest = ofAnswers.stored === 0 && rejudged.length === 0;
  const whole =
    (isLikeTheRest && fromOwnCalls(services, resolved, items.length)) || totalEstimate(parts.map(([, part]) => part));
  const { estimate, batch } = withBatchOffer(services.models, whole, parts, settings.allowed?.batch);
  const { budget } = settings.allowed ?? {};
  const spent = (existing && services.store.calls.spent(existing.id).cost) ?? 0;
  const warnings = [...limitWarnings(model, capabilities, answers), ...(verdicts?.warnings ?? [])];
  if (isTooLong)
    warnings.push(
      `Some videos are too long for ${fps} fps. Each of those gets ${frames} frames, spread over all of it. --frames sets that most.`,
    );
  if (budget !== undefined && spent + (estimate.cost ?? 0) > budget)
    warnings.push(`The budget of ${dollars(budget)} is likely to stop the run before its end.`);
  return { estimate, warnings, batch };
}
