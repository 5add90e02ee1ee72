import { dirname } from 'node:path';

import { type AskedItem, attemptsOf } from '../../shared/attempts';
import type { Reply } from '../../shared/calls';
import type { Item } from '../../shared/items';
import type { RunSettings } from '../../shared/runs';

import { type Ask, forEachCall, type Job } from '../engine/job';
import { uploader } from '../engine/upload';
import type { Model, ModelRequest } from '../models/model';
import type { SavedCall } from '../store/calls';
import type { Dataset } from '../store/datasets';
import type { Run } from '../store/runs';
import { benchmarkOf } from './benchmark';
import { gradeItem } from './grade';
import { ItemMediaPlan } from './item-media';
import { labelsFor } from './likelihood';
import { replyScope } from './protocol';
import { withPromptFiles } from './run-prompts';
import type { Services } from './services';
import { jobOf, turnStep, verdictRequest, verdictStep } from './steps';
import { isOver, repliesOf, savedTurns } from './turns';

export interface RunModels {
  /** Null for imported results, which can only be judged. */
  model: Model | null;
  judge: Model | null;
}

function uploadOf({ models }: Services, run: Run) {
  const command = run.settings.delivery === 'url' && models.capabilities(run.model).uploadCommand;
  return command ? uploader(command, dirname(models.config.path)) : undefined;
}

/** Makes the requests to the tested model. */
export function requestMaker({ store, media }: Services, dataset: Dataset, settings: RunSettings) {
  const benchmark = benchmarkOf(dataset);
  const shown = new ItemMediaPlan(benchmark, store.datasets.media(dataset.id), settings);
  const request = async (item: AskedItem, replies: Reply[]): Promise<ModelRequest> => ({
    ...(await benchmark.solver.request(item, replies, { settings, shown, media })),
    system: settings.prompts.system?.text,
    delivery: settings.delivery,
    labels: labelsFor(item, settings),
    seed: settings.seed ?? settings.selection.seed,
    repeat: item.attempt?.repeat || undefined,
    scope: replyScope(settings),
  });
  return { shown, request };
}

/** For each attempt at each item: ask the model, for as many turns as it takes, then the judge if no rule settles the reply. */
export function evaluationJobs(services: Services, run: Run, items: Item[], { model, judge }: RunModels): Job[] {
  const { store } = services;
  const dataset = store.datasets.byId(run.datasetId);
  const benchmark = benchmarkOf(dataset);
  const { solver, scorer } = benchmark;
  // The run's own prompts stand, whatever the files say now. An item of a kind that is new to the run brings its file.
  const settings = model
    ? { ...run.settings, prompts: withPromptFiles(services, dataset, run.settings.prompts, items, run.settings) }
    : run.settings;
  const { shown, request } = requestMaker(services, dataset, settings);
  const upload = model ? uploadOf(services, run) : undefined;

  /** How many saved turns stand even if they were empty: all but a failed one, unless they ended with no answer. */
  const turnsKept = (item: Item): number => {
    const saved = solver.tools ? savedTurns(store.calls, benchmark, run, item) : [];
    const last = saved.at(-1);
    if (!last?.reply) return saved.length - 1;
    return isOver(benchmark, run, item, saved) && !last.usable ? 0 : saved.length;
  };

  const answerTo = async (item: Item, ask: Ask): Promise<SavedCall | undefined> => {
    if (!model) return savedTurns(store.calls, benchmark, run, item).at(-1);
    const kept = turnsKept(item);
    const turns: SavedCall[] = [];
    while (!isOver(benchmark, run, item, turns)) {
      const replies = repliesOf(turns);
      const call = await ask({
        ...turnStep(item, turns),
        model,
        upload,
        keep: turns.length < kept,
        request: () => request(item, replies),
        isUsable: (reply) => solver.isUsable(reply, replies, settings),
      });
      turns.push(call);
    }
    return turns.at(-1);
  };

  /** `sharing` are the items that one reply answers. */
  const attempt = async (sharing: AskedItem[], ask: Ask) => {
    const answer = await answerTo(sharing[0] as AskedItem, ask);
    const recorded = run.judge;
    if (!answer || !judge || !recorded) return;
    await forEachCall(sharing, async (item) => {
      const rule = gradeItem(benchmark, item, answer, run.reader, settings.search?.multipleChoice);
      if (rule.forJudge === undefined) return;
      const { text, inputHash } = verdictRequest(benchmark, item, rule.forJudge, recorded);
      await ask({
        name: verdictStep(item),
        inputHash,
        model: judge,
        request: () => ({ parts: [...shown.parts(item, shown.toJudge(item)), { type: 'text', text }] }),
        isUsable: (reply) => scorer.judge.score(item, rule, reply.text ?? '') !== null,
      });
    });
  };

  return [...Map.groupBy(items, (item) => jobOf(item, run))].map(([id, sharing]) => {
    const first = sharing[0] as Item;
    const work = (ask: Ask) => {
      const asked = sharing.flatMap((item) => attemptsOf(item, settings));
      return forEachCall([...Map.groupBy(asked, verdictStep).values()], (alike) => attempt(alike, ask));
    };
    const media = [...(model ? shown.allToModel(first) : []), judge && shown.toJudge(first)];
    return { id, media: media.filter((request) => !!request), work };
  });
}
