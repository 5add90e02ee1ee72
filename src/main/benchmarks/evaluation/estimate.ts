// Requests, tokens and money for the items that a run has left, and the provider's limits that they would pass.
import type { Usage } from '../../../shared/calls';
import { fitInside, type Size } from '../../../shared/geometry';
import type { Item } from '../../../shared/items';
import type { Estimate, RunPlan } from '../../../shared/runs';
import { count, dollars } from '../../../shared/text';
import type { MediaRequest, MediaService } from '../../media/service';
import { costAt } from '../../models/model';
import type { Terms } from '../../models/terms';
import type { Services } from '../services';
import type { Draft } from './draft';
import { Requests } from './requests';
import { jobOf } from './steps';

// Rough figures for what cannot be known before a call.
const CHARACTERS_A_TOKEN = 4;
const REPLY_TOKENS = { short: 20, open: 150, verdict: 60 };
const SEARCH = { turns: 5, toolTokens: 500, crop: { width: 640, height: 640 } };
const BASE64_BYTES_A_PIXEL = 0.3;
const UNKNOWN: Shape = { width: 1920, height: 1080, duration: 60 };

type Shape = Size & { duration: number };

interface Call extends Usage {
  pictures: number;
  size?: Size;
}

async function shapeOf(media: MediaService, { path, kind }: MediaRequest): Promise<Shape> {
  try {
    return kind === 'video' ? (await media.video(path)).probe : { ...(await media.pictures.open(path)), duration: 0 };
  } catch {
    return UNKNOWN;
  }
}

function callFor(terms: Terms, media: MediaRequest | undefined, shape: Shape, text: string, output: number): Call {
  const call = {
    input: Math.ceil(text.length / CHARACTERS_A_TOKEN),
    output: Math.min(output, terms.maxOutput ?? output),
    pictures: 0,
  };
  if (!media) return call;
  const seconds = (media.end ?? shape.duration) - (media.start ?? 0);
  if (media.kind === 'video' && terms.clipTokensPerSecond !== null)
    return { ...call, input: call.input + Math.ceil(Math.max(1, seconds) * terms.clipTokensPerSecond) };
  const frames = media.perSecond ? Math.max(1, Math.min(media.frames, Math.floor(shape.duration))) : media.frames;
  const [pictures, size] = [media.kind === 'video' ? frames : 1, fitInside(shape, media.maxSide)];
  return { ...call, pictures, size, input: call.input + pictures * terms.pictureTokens(size) };
}

/** Each turn of a search sends all that went before it again. */
function searchCalls(terms: Terms, first: Call): Call[] {
  const added = first.output + terms.pictureTokens(SEARCH.crop);
  return Array.from({ length: SEARCH.turns }, (_, turn) => ({
    ...first,
    input: first.input + SEARCH.toolTokens + turn * added,
  }));
}

function limitWarnings(name: string, { limits, readsFiles }: Terms, calls: Call[]): string[] {
  const { pictures, size } = calls.reduce((most, call) => (call.pictures > most.pictures ? call : most), {
    pictures: 0,
  } as Call);
  if (!size || readsFiles === true) return [];
  const side = limits.side(pictures);
  const bytes = size.width * size.height * BASE64_BYTES_A_PIXEL;
  const megabytes = (value: number) => `${(value / 1e6).toFixed(1)} MB`;
  return [
    limits.pictures !== null &&
      pictures > limits.pictures &&
      `"${name}" takes at most ${count(limits.pictures, 'picture')} in a request, and this run sends ${pictures}. Frames are never thinned, so expect these requests to be refused: lower the frame count, or raise max_pictures.`,
    side !== null &&
      Math.max(size.width, size.height) > side &&
      `"${name}" shrinks or refuses a picture over ${side} px a side, and this run sends ${size.width} x ${size.height}. Lower the long side.`,
    limits.pictureBytes !== null &&
      bytes > limits.pictureBytes &&
      `"${name}" takes at most ${megabytes(limits.pictureBytes)} a picture, and these come to about ${megabytes(bytes)}. Lower the long side.`,
    limits.requestBytes !== null &&
      bytes * pictures > limits.requestBytes &&
      `"${name}" takes at most ${megabytes(limits.requestBytes)} a request, and these come to about ${megabytes(bytes * pictures)}. Send fewer or smaller frames.`,
  ].filter((warning) => warning !== false);
}

function total(calls: Call[]): Usage {
  return {
    input: calls.reduce((sum, call) => sum + call.input, 0),
    output: calls.reduce((sum, call) => sum + call.output, 0),
  };
}

/** A run that is under way knows better than any rule what its items take. */
function fromOwnCalls({ store, gradebook }: Services, { existing }: Draft, items: number): Estimate | undefined {
  const done = existing ? gradebook.of(existing).rows.filter((row) => !row.retryable).length : 0;
  const spent = existing && store.calls.spent(existing.id);
  if (!spent?.input || spent.calls < done || done < 3 || spent.cost === null) return undefined;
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
  draft: Draft,
  items: Item[],
): Promise<Pick<RunPlan, 'estimate' | 'warnings'>> {
  const {
    benchmark,
    dataset,
    model,
    settings,
    choices: { judge },
  } = draft;
  const requests = new Requests(benchmark, services.store.datasets.media(dataset.id), settings);
  const [terms, judgeTerms] = [services.models.terms(model), judge && services.models.terms(judge.name)];
  // A plan must come at once, so one video and one picture are opened, and the others are taken to be like them.
  const shapes = new Map<string, Shape>();
  for (const item of items) {
    const media = shapes.has(item.media.kind)
      ? undefined
      : (requests.shownToModel(item) ?? requests.shownToJudge(item));
    if (media) shapes.set(media.kind, await shapeOf(services.media, media));
  }
  const shape = (item: Item) => shapes.get(item.media.kind) ?? UNKNOWN;

  const asked = [...new Map(items.map((item) => [jobOf(item, { imported: false }), item])).values()];
  const answers = asked.flatMap((item) => {
    const text = (settings.prompts[benchmark.promptName(item, settings)]?.text ?? '') + item.source.question;
    const call = callFor(
      terms,
      requests.shownToModel(item),
      shape(item),
      text,
      REPLY_TOKENS[item.kind === 'open' ? 'open' : 'short'],
    );
    return settings.search?.tools ? searchCalls(terms, call) : call;
  });
  const judgePrompt = Object.values(judge?.prompts ?? {})[0]?.text ?? '';
  const verdicts = judgeTerms
    ? items
        .filter((item) => item.kind === 'open')
        .map((item) =>
          callFor(
            judgeTerms,
            requests.shownToJudge(item),
            shape(item),
            judgePrompt + item.source.question + item.source.answer,
            REPLY_TOKENS.verdict,
          ),
        )
    : [];

  const costOf = (own: Terms | null, calls: Call[]) =>
    calls.length === 0 ? 0 : own?.price ? costAt(own.price, total(calls)) : null;
  const [answering, judging] = [costOf(terms, answers), costOf(judgeTerms, verdicts)];
  const { input, output } = total([...answers, ...verdicts]);
  const assumed = [
    'short replies with no hidden reasoning',
    settings.search?.tools && `${SEARCH.turns} turns a search`,
    verdicts.length > 0 && 'a verdict on every open answer',
    'no cache discount',
  ];
  const estimate = fromOwnCalls(services, draft, items.length) ?? {
    requests: answers.length + verdicts.length,
    inputTokens: input,
    outputTokens: output,
    cost: answering === null || judging === null ? null : answering + judging,
    basis: `Assumes ${assumed.filter(Boolean).join(', ')}.`,
  };
  const { budget } = settings.allowed ?? {};
  const spent = (draft.existing && services.store.calls.spent(draft.existing.id).cost) ?? 0;
  const warnings = [
    ...limitWarnings(model, terms, answers),
    ...(judge && judgeTerms ? limitWarnings(judge.name, judgeTerms, verdicts) : []),
  ];
  if (budget !== undefined && spent + (estimate.cost ?? 0) > budget)
    warnings.push(`The budget of ${dollars(budget)} is likely to stop the run before its end.`);
  return { estimate, warnings };
}
