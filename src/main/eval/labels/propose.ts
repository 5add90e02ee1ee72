// A model proposes a failure type for each of a run's wrong and unread results.

import { z } from 'zod';
import type { Input, Outputs } from '../../../shared/api';
import { decidingAttempt } from '../../../shared/attempts';
import type { Reply } from '../../../shared/calls';
import { AppError } from '../../../shared/errors';
import { askedOf, keyText, optionLines } from '../../../shared/items';
import { DEFAULT_FRAME_SIDE, DEFAULT_FRAMES, DEFAULT_PICTURE_SIDE } from '../../../shared/runs';
import { clip } from '../../../shared/text';
import { callFor, shapeOf, UNKNOWN } from '../../engine/estimate';
import { readJsonReply } from '../../engine/json-reply';
import { type StepTask, stepWorkload, type WorkStep } from '../../engine/steps';
import { startAll } from '../../engine/workload';
import { isFile } from '../../formats/source';
import type { Run } from '../../store/runs';
import type { SampleResult } from '../gradebook';
import { ItemMediaPlan } from '../item-media';
import type { Services } from '../services';
import { isMiss } from './labels';
import { aboutOf } from './standing';

const PROMPT = 'failure-type';
const REPLY_TOKENS = 80;
const LONGEST_REPLY = 8000;
/** For imported results, which do not say what their model was sent. */
const USUAL_SAMPLING = { frames: DEFAULT_FRAMES, frameSide: DEFAULT_FRAME_SIDE, pictureSide: DEFAULT_PICTURE_SIDE };

export function labellingStep(services: Services, run: Run, model: string): WorkStep {
  const { store, gradebook } = services;
  const types = store.labels.types();
  const typeList = types.map(({ name, description }) => `- ${name}${description && `: ${description}`}`).join('\n');
  const nameOf = (said: string) => types.find(({ name }) => name.toLowerCase() === said.trim().toLowerCase())?.name;
  const shape = z.object({ why: z.string().catch(''), type: z.string().transform(nameOf).pipe(z.string()) });
  const read = (reply: Reply | null) => readJsonReply(reply?.text ?? '', shape);
  const settings = { sampling: USUAL_SAMPLING, ...run.settings, delivery: undefined };
  const shown = new ItemMediaPlan(gradebook.benchmark(run), store.datasets.media(run.datasetId), settings);

  const taskOf = ({ item, call, score }: SampleResult): StepTask => {
    const media = shown.allToModel(item);
    return {
      id: item.id,
      media,
      async work(ask) {
        const answer = (call && store.calls.byId(call.id)?.reply) ?? null;
        const missed = score.attempts && gradebook.detail(run, item, run.reader)?.attempts?.[decidingAttempt(score)];
        const [put, given] = missed ? [missed.item, missed.answer.reply] : [item, answer];
        const asked = askedOf(put);
        const question = [
          put.source.question,
          item.check && `It is graded by: ${asked.question}\n${optionLines(asked)}`,
        ];
        const values = {
          question: question.filter(Boolean).join('\n\n'),
          truth: keyText(asked),
          reply: clip(given?.text ?? given?.refusal ?? '', LONGEST_REPLY),
          types: typeList,
        };
        const isUsable = (reply: Reply) => read(reply) !== undefined;
        const said = read((await ask({ name: PROMPT, prompt: PROMPT, values, media: () => media, isUsable })).reply);
        if (said) store.labels.update(run.id, item.id, { proposed: { ...said, model, about: aboutOf(item, answer) } });
      },
    };
  };
  const isDue = (row: SampleResult) =>
    isMiss(row) && (row.label.proposed?.model !== model || nameOf(row.label.proposed.type) === undefined);

  return {
    run: { kind: 'labelling', name: `${run.name}-types-${model}`, datasetId: run.datasetId, model },
    request: { labelling: { step: 'labelling', run: run.id } },
    identity: (modelAndPrompts) => ['labelling', run.id, ...modelAndPrompts],
    prompts: [PROMPT],
    pending: () => gradebook.of(run).rows.filter(isDue).map(taskOf),
    async calls(tasks, capabilities, prompts) {
      const rows = tasks.flatMap(({ id }) => gradebook.of(run).byId.get(id) ?? []);
      const media = rows.map(({ item }) => shown.toModel(item));
      const first = media.find((request) => request && isFile(request.path));
      const video = first ? await shapeOf(services.media, first) : UNKNOWN;
      return rows.flatMap(({ item, excerpt }, index) => {
        const text = `${prompts[PROMPT]?.text}${typeList}${item.source.question}${excerpt}`;
        const request = media[index];
        return request && !isFile(request.path) ? [] : callFor(capabilities, request, video, text, REPLY_TOKENS);
      });
    },
    basis: `Assumes media like the first, and replies of ${REPLY_TOKENS} tokens.`,
    unusable: 'The reply did not name one of the failure types.',
    shown: { step: 'failure types', model },
  };
}

export function proposalWorkload(
  services: Services,
  { run, model: named, limit, ...allowed }: Input<'labels.propose'>,
) {
  const { config } = services.models;
  const model = named ?? config.read().judgeModel;
  if (!model)
    throw new AppError('config', `No model was named. Give --model, or set defaults.judge_model in ${config.path}.`);
  if (services.models.identity(model).type === 'builtin')
    throw new AppError(
      'input',
      `${model} is a built-in baseline, which cannot explain a failure. Add a model on the Models screen.`,
    );
  const step = labellingStep(services, services.store.runs.get(run), model);
  return stepWorkload(services, step, step.pending().slice(0, limit), allowed);
}

export async function proposeTypes(
  services: Services,
  input: Input<'labels.propose'>,
): Promise<Outputs['labels.propose']> {
  const workload = proposalWorkload(services, input);
  const [run = null] = workload.pending.length ? await startAll(services, [workload]) : [];
  return { run };
}
