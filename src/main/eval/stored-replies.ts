// Finds the calls that a run would take from the reply cache, by going through its jobs without asking any model.
import PQueue from 'p-queue';
import { AppError } from '../../shared/errors';
import type { Item } from '../../shared/items';
import { STEPS } from '../datasets/replies';
import { requestKeys } from '../engine/ask';
import { type Ask, Deferred, type Job } from '../engine/job';
import { asRecorded } from '../engine/same-model';
import { hashOf } from '../formats/hash';
import type { Model } from '../models/model';
import { mayHaveLostInput } from '../models/ollama';
import type { Run } from '../store/runs';
import { evaluationJobs } from './jobs';
import type { ResolvedRun } from './resolve';
import type { Services } from './services';
import { jobOf } from './steps';

/** A plan must come at once. Among more jobs than this, each is taken to be like the one before it that was looked up. */
const MOST_LOOKUPS = 200;
const JOBS_AT_ONCE = 8;

export interface Stored {
  /** The turns of its answers that are stored. */
  turns: number;
  verdicts: number;
  /** What it would still call a model for. */
  lacks: 'answer' | 'verdict' | null;
}

/** The job goes on to its other repeats and rotations, which may be stored. */
class NotStored extends Deferred {}

/** Enough of a model for a request key. It needs no API key, and starts no process. */
function standIn({ models }: Services, name: string, recorded: Model['identity']): Model {
  const identity = asRecorded(models.identity(name), recorded);
  const distrusts = models.isOllama(name) ? mayHaveLostInput : undefined;
  return { name, identity, distrusts, readsFiles: models.capabilities(name).readsFiles } as Model;
}

async function lookUp({ store, media }: Services, run: Run, job: Job): Promise<Stored> {
  const stored: Stored = { turns: 0, verdicts: 0, lacks: null };
  let asked: Stored['lacks'] = 'answer';
  const ask: Ask = async ({ name, model, request, isUsable }) => {
    asked = name.startsWith(STEPS.verdict) ? 'verdict' : 'answer';
    const { key } = await requestKeys(model, typeof request === 'function' ? await request() : request, media.keyOf);
    const call = store.calls.cached(key, run.id, job.id, run.fresh);
    if (!call?.reply || model.distrusts?.(call) || !isUsable(call.reply)) {
      if (stored.lacks !== 'answer') stored.lacks = asked;
      throw new NotStored();
    }
    stored[asked === 'verdict' ? 'verdicts' : 'turns'] += 1;
    return call;
  };
  return job.work(ask).then(
    () => stored,
    (error) => {
      if (error instanceof NotStored || error instanceof AppError) return { ...stored, lacks: stored.lacks ?? asked };
      throw error;
    },
  );
}

/** By job. Only those are looked up that the model has answered with the same frames, since a key takes a probe of the video. */
export async function storedReplies(services: Services, resolved: ResolvedRun, items: Item[]) {
  const { dataset, model, choices, existing, fresh } = resolved;
  const { runs, calls } = services.store;
  const settings = existing?.settings ?? resolved.settings;
  const shownIn = ({ sampling, gaze, textOnly }: Run['settings']) => hashOf([sampling, gaze, textOnly]);
  const sources = (fresh || existing?.fresh ? [existing ?? []].flat() : runs.list()).filter(
    (run) => run.model === model && !run.imported && shownIn(run.settings) === shownIn(settings),
  );
  const asked = new Set(sources.flatMap(({ id }) => calls.jobsSince(id, 0).map(({ job }) => job)));
  const byJob = [...Map.groupBy(items, (item) => jobOf(item, { imported: false }))].filter(([job]) => asked.has(job));
  const found = new Map<string, Stored>();
  if (byJob.length === 0) return found;

  const stride = Math.ceil(byJob.length / MOST_LOOKUPS);
  const sample = byJob.flatMap(([, sharing], index) => (index % stride ? [] : sharing));
  const run = {
    ...{ id: 0, fresh, imported: false, datasetId: dataset.id, model, ...existing, ...choices },
    // Nothing is fetched for a plan.
    settings: { ...settings, allowed: undefined },
  } as Run;
  const jobs = evaluationJobs(services, run, sample, {
    model: standIn(services, model, settings.model),
    judge: choices.judge && standIn(services, choices.judge.name, choices.judge.model),
  });
  const queue = new PQueue({ concurrency: JOBS_AT_ONCE });
  const results = await queue.addAll(jobs.map((job) => () => lookUp(services, run, job)));
  for (const [index, [job]] of byJob.entries()) found.set(job, results[Math.floor(index / stride)] as Stored);
  return found;
}
