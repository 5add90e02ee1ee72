import { dirname } from 'node:path';

import type { Item } from '../../shared/items';
import { benchmarkOf } from '../benchmarks/registry';

import type { Ask, Job } from '../engine/job';
import { datasetPrompts } from '../engine/prompts';
import { uploader } from '../engine/upload';
import type { Model } from '../models/model';
import type { SavedCall } from '../store/calls';
import type { Run } from '../store/runs';
import { gradeByJudge, gradeByRule, hasAnswer } from './grade';
import { promptNames, Requests } from './requests';
import type { Services } from './services';
import { jobOf, STEPS, turnStep, verdictRequest } from './steps';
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

/** For each item: ask the model, for as many turns as it takes, then the judge if no rule settles the reply. */
export function evaluationJobs(services: Services, run: Run, items: Item[], { model, judge }: RunModels): Job[] {
  const { store } = services;
  const benchmark = benchmarkOf(store.datasets.byId(run.datasetId));
  const { dialogue } = benchmark;
  // The run's own prompts stand, whatever the files say now. An item of a kind that is new to the run brings its file.
  const added = model ? promptNames(benchmark, items, run.settings).filter((name) => !run.settings.prompts[name]) : [];
  const settings = {
    ...run.settings,
    prompts: { ...datasetPrompts(store, run.datasetId, added), ...run.settings.prompts },
  };
  const requests = new Requests(benchmark, store.datasets.media(run.datasetId), settings);

  const upload = uploadOf(services, run);

  /** How many saved turns stand even if they were empty: all but a failed one, unless they ended with no answer. */
  const turnsKept = (item: Item): number => {
    const saved = dialogue ? savedTurns(store.calls, benchmark, run, item) : [];
    const last = saved.at(-1);
    if (!last?.reply) return saved.length - 1;
    return isOver(benchmark, run, saved) && !last.usable ? 0 : saved.length;
  };

  const answerTo = async (item: Item, ask: Ask): Promise<SavedCall | undefined> => {
    if (!model) return savedTurns(store.calls, benchmark, run, item).at(-1);
    const kept = turnsKept(item);
    const turns: SavedCall[] = [];
    while (!isOver(benchmark, run, turns)) {
      const replies = repliesOf(turns);
      const call = await ask({
        ...turnStep(item, turns),
        model,
        upload,
        keep: turns.length < kept,
        request: () => requests.toModel(item, replies, services.media),
        isUsable: (reply) => dialogue?.isUsable(reply, replies, settings) ?? hasAnswer(reply),
      });
      turns.push(call);
    }
    return turns.at(-1);
  };

  return [...Map.groupBy(items, (item) => jobOf(item, run))].map(([id, sharing]) => {
    const first = sharing[0] as Item;
    const work = async (ask: Ask) => {
      const answer = await answerTo(first, ask);
      if (!answer || !judge || !run.judge) return;
      for (const item of sharing) {
        const rule = gradeByRule(benchmark, item, answer, run.reader, settings.search?.multipleChoice);
        if (rule.forJudge === undefined) continue;
        const { text, inputHash } = verdictRequest(benchmark, item, rule.forJudge, run.judge);
        await ask({
          name: STEPS.verdict,
          inputHash,
          model: judge,
          request: () => requests.toJudge(item, text),
          isUsable: (reply) => gradeByJudge(benchmark, item, rule, reply) !== null,
        });
      }
    };
    const media = [requests.shownToModel(first), judge && requests.shownToJudge(first)];
    return { id, media: media.filter((media) => !!media), work };
  });
}
