// Makes battles of the replies that runs have stored: one for each question and each pair of runs. No model is called.
import type { Input, Outputs } from '../../shared/api';
import { clipId } from '../../shared/arena/clips';
import type { BattlesFromRuns } from '../../shared/arena/from-runs-api';
import { type BattleRecord, SIDES } from '../../shared/arena/types';
import { AppError } from '../../shared/errors';
import { furtherMedia, type Item, optionLines } from '../../shared/items';
import type { Score } from '../../shared/outcomes';
import { withoutReasoning } from '../../shared/reading/clean';
import { normalised } from '../../shared/reading/words';
import { runLabel } from '../../shared/runs';
import { count } from '../../shared/text';
import { variantsOf } from '../eval/run-labels';
import { runSummary } from '../eval/run-views';
import type { Services } from '../eval/services';
import { jobOf } from '../eval/steps';
import { hashOf } from '../formats/hash';
import { isFile } from '../formats/source';
import { checkpoint } from '../formats/task';
import { addContestant, contestantsOf } from '../store/contestants';
import { freeName } from '../store/database';
import type { MediaFile } from '../store/datasets';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';
import { arenaSummary } from './arenas';
import { assignUids } from './files/identity';
import { saveRecords } from './save';
import { isCutOff } from './steps/step';

type Request = Input<'arena.fromRuns'>;

interface Answer {
  model: string;
  text: string;
  isCutOff: boolean;
  score: Score;
}

function runsOf({ runs }: Store, refs: Request['runs']): [Run, ...Run[]] {
  const [first, ...others] = new Map(refs.map((ref) => runs.get(ref)).map((run) => [run.id, run])).values();
  if (!first || others.length === 0)
    throw new AppError('input', 'A battle needs two runs. Give at least two different ones.');
  const stranger = others.find(({ datasetId }) => datasetId !== first.datasetId);
  if (stranger)
    throw new AppError(
      'input',
      `"${first.name}" and "${stranger.name}" are on different datasets. Give one dataset's runs at a time; both can go to one arena.`,
    );
  return [first, ...others];
}

/** A run keeps the name that it has in the arena. Two runs on one dataset never share one, though they be of one model. */
function namesFor(services: Services, runs: [Run, ...Run[]], arenaId: number | undefined): Map<number, string> {
  const { store } = services;
  const names = arenaId === undefined ? new Map<number, string>() : contestantsOf(store.db, arenaId);
  const earlier = store.runs.withIds(names.keys());
  const elsewhere = new Set(earlier.flatMap(({ id, datasetId }) => (datasetId === runs[0].datasetId ? [] : id)));
  const rivals = [...new Map([...earlier, ...runs].map((run) => [run.id, run])).values()].filter(
    ({ id }) => !elsewhere.has(id),
  );
  const variants = variantsOf(store, rivals);
  const isTaken = (name: string) => [...names].some(([id, held]) => held === name && !elsewhere.has(id));
  for (const run of runs.toSorted((a, b) => a.id - b.id))
    if (!names.has(run.id)) {
      const label = runLabel(runSummary(services, run, variants));
      names.set(run.id, freeName(isTaken(label) ? `${label} (run ${run.id})` : label, isTaken));
    }
  return names;
}

/** Of the first attempt, which has the options in their own order. Undefined where it failed, or said nothing. */
function answerOf({ gradebook }: Services, run: Run, item: Item, model: string): Answer | undefined {
  const benchmark = gradebook.benchmark(run);
  const detail = gradebook.detail(run, item, run.reader, benchmark);
  const reply = detail?.answer.reply;
  const spoken = withoutReasoning((reply && benchmark.solver.answerText(reply)) ?? '');
  // The sides are called A and B too, so a bare letter gets its option's words.
  const option = item.options.find(({ label }) => label === spoken.replace(/^[\s(*]+|[\s).*]+$/g, ''));
  const text = option ? `${option.label}. ${option.text}` : spoken;
  return detail && text
    ? { model, text, isCutOff: isCutOff(reply), score: (detail.attempts?.[0] ?? detail).score }
    : undefined;
}

/** By the answers that were read. Free text always differs in some word, so there it is by the outcomes, where both have one. */
function disagree({ kind }: Item, a: Answer, b: Answer): boolean {
  const isSettled = [a, b].every(({ score }) => score.outcome !== 'unread');
  if (!isSettled) return a.score.outcome !== b.score.outcome || normalised(a.text) !== normalised(b.text);
  return kind === 'open'
    ? a.score.outcome !== b.score.outcome
    : (a.score.chosen ?? a.score.read) !== (b.score.chosen ?? b.score.read);
}

const isOtherFile = (held: MediaFile, file: MediaFile): boolean =>
  held.fingerprint && file.fingerprint
    ? held.fingerprint !== file.fingerprint
    : held.path !== file.path && isFile(held.path);

function battleOf(item: Item, videoId: string, pair: [Answer, Answer]): BattleRecord {
  // The sides follow neither the order of the runs nor their names.
  const rank = ({ model }: Answer) => hashOf([item.id, model]);
  const [a, b] = rank(pair[0]) < rank(pair[1]) ? pair : [pair[1], pair[0]];
  return {
    ...{ videoId, qid: item.id, persona: item.persona ?? '', round: 0, votes: [], extra: {} },
    question: item.options.length ? `${item.question}\n\n${optionLines(item)}` : item.source.question,
    models: { a: a.model, b: b.model },
    answers: { a: a.text, b: b.text },
    cutOff: SIDES.filter((side) => ({ a, b })[side].isCutOff),
  };
}

async function gather(services: Services, request: Request) {
  const { store, gradebook } = services;
  const runs = runsOf(store, request.runs);
  const arena = store.arenas.list().find(({ name }) => name === request.name);
  if (!arena && store.datasets.isTaken(request.name))
    throw new AppError('input', `"${request.name}" is a dataset's name. Give the arena another.`);
  const dataset = store.datasets.byId(runs[0].datasetId);
  const names = namesFor(services, runs, arena?.id);
  const [files, held] = [store.datasets.media(dataset.id), arena && store.datasets.media(arena.id)];
  const rejected = store.items.idsIn(dataset.id, 'rejected');
  const asked = runs.map(({ id }) => store.runs.itemIds(id));
  const shared = store.datasets
    .items(dataset.id)
    .list.filter(({ id }) => !rejected.has(id) && asked.filter((ids) => ids.has(id)).length > 1);
  // Items that share one reply are one question.
  const items = [...Map.groupBy(shared, (item) => jobOf(item, { imported: false })).values()].map(
    ([item]) => item as Item,
  );
  const { single = [], several = [] } = Object.groupBy(items, (item) =>
    furtherMedia(item).length ? 'several' : 'single',
  );
  const [records, clips] = [[] as BattleRecord[], new Map<string, MediaFile>()];
  let unanswered = 0;
  for (const [position, item] of single.entries()) {
    if (position % 500 === 0) await checkpoint(position / single.length);
    const given = runs.filter((_, index) => asked[index]?.has(item.id));
    const answers = given.flatMap((run) => answerOf(services, run, item, names.get(run.id) as string) ?? []);
    unanswered += given.length - answers.length;
    const pairs = answers.flatMap((b, index) => answers.slice(0, index).map((a): [Answer, Answer] => [a, b]));
    const kept = pairs.filter((pair) => !request.disagree || disagree(item, ...pair));
    const file = files.get(item.media.name);
    if (!file || kept.length === 0) continue;
    // Judges see all that any run was shown.
    const windows = runs.map((run) => ({
      ...item.media,
      ...gradebook.benchmark(run).solver.window?.(item, run.settings),
    }));
    const start = Math.min(...windows.map((window) => window.start ?? 0));
    const end = windows.some((window) => window.end === undefined)
      ? undefined
      : Math.max(...windows.map((window) => window.end ?? 0));
    const id = clipId({ ...item.media, start, end });
    const namesake = held?.get(id);
    const videoId = namesake && isOtherFile(namesake, file) ? `${dataset.name}/${id}` : id;
    clips.set(videoId, file);
    records.push(...kept.map((pair) => battleOf(item, videoId, pair)));
  }
  const missing = new Set([...clips.values()].filter(({ path }) => !isFile(path))).size;
  const warnings = [
    unanswered > 0 &&
      `${count(unanswered, 'reply is', 'replies are')} failed, empty or not yet given, and in no battle.`,
    several.length > 0 &&
      `${count(several.length, 'question')} with several videos or pictures left out, as a battle shows one.`,
    missing > 0 &&
      `${count(missing, 'file is', 'files are')} missing. Relink or download "${dataset.name}", then do this again.`,
  ].filter((warning) => warning !== false);
  const known = arena ? store.battles.all(arena.id) : [];
  const uids = new Set(known.map(({ uid }) => uid));
  const added = assignUids(records, known).filter((uid) => !uids.has(uid)).length;
  const contestants = runs.map(({ id }) => ({ run: id, name: names.get(id) as string }));
  return { arena, dataset, records, clips, plan: { contestants, battles: records.length, added, warnings } };
}

export const planFromRuns = async (services: Services, request: Request): Promise<BattlesFromRuns> =>
  (await gather(services, request)).plan;

export async function battlesFromRuns(services: Services, request: Request): Promise<Outputs['arena.fromRuns']> {
  const { store } = services;
  const { arena: known, dataset, records, clips, plan } = await gather(services, request);
  if (records.length === 0) {
    const why = request.disagree
      ? 'The runs disagree on no question that both answered.'
      : 'No two of the runs answered the same question.';
    throw new AppError('input', ['No battle was made.', why, ...plan.warnings].join(' '));
  }
  const arena = store.db.write(() => {
    const { id, ...rest } = known ?? store.arenas.create(request.name, `runs on ${dataset.name}`);
    const held = store.datasets.media(id);
    for (const [name, { path, size, fingerprint, info }] of clips) {
      if (isFile(held.get(name)?.path ?? '')) continue;
      store.datasets.linkMedia(id, new Map([[name, path]]));
      const { subtitles, subtitleOffset, length, topic } = info;
      store.datasets.describeMedia(id, name, { subtitles, subtitleOffset, length, topic });
      store.copies.noteContent(id, { name, size, fingerprint });
    }
    for (const { run, name } of plan.contestants) addContestant(store.db, id, run, name);
    saveRecords(store, id, records);
    return { id, ...rest };
  });
  return { ...plan, arena: arenaSummary(store, arena) };
}
