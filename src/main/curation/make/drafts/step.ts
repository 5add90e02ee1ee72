// Drafts questions on a brief. A job is one video or picture: a call to the writer, then the checks of each draft.
import type { Reply } from '../../../../shared/calls';
import type { MakeStep } from '../../../../shared/curation/make-api';
import { DRAFT_DEFAULTS } from '../../../../shared/curation/making';
import { count } from '../../../../shared/text';
import { type Call, callFor, shapeOf } from '../../../engine/estimate';
import { readJsonReply } from '../../../engine/json-reply';
import type { AskPrompt, WorkStep } from '../../../engine/steps';
import type { Services } from '../../../eval/services';
import { isFile } from '../../../formats/source';
import type { MediaRequest } from '../../../media/service';
import type { Dataset, MediaFile } from '../../../store/datasets';
import { makingOf } from '../../benchmark';
import { kindOf, mediaOf, refOf } from '../media';
import type { MakingStep } from '../step';
import { refuse } from '../typed';
import { BLIND_PROMPT, checkDraft, EVIDENCE_FRAMES, EVIDENCE_PROMPT } from './checks';
import { askedSoFar, type CheckedDraft, DraftSaver, questionsOn } from './save';
import { readDrafts, withoutRepeats, writerReply } from './sift';

const PROMPTS = { video: 'make-draft-video', image: 'make-draft-picture' };
/** As in an evaluation, so that the writer sees nothing that a tested model will not. */
const MAX_SIDE = { video: 768, image: 2048 };
/** The writer is told of no more of a medium's questions than this. Repeats are looked for among all of them. */
const EXISTING_SHOWN = 40;
/** What the estimate assumes of one draft. The blind check stops at its first miss, so it takes from one to four calls. */
const ASSUMED = { tokens: 80, answerTokens: 8, blindCalls: 2 };

/** Refuses, before anything is paid for, a request whose drafts could not be stored. */
export function checkDrafting({ store }: Services, dataset: Dataset, request: MakeStep): void {
  if (!makingOf(dataset).tableForm?.([]).kinds.includes('choice'))
    refuse(
      `A brief gives multiple-choice questions, which cannot be drafted in the ${dataset.benchmark} format of "${dataset.name}". Start a dataset in the format custom (Own questions).`,
    );
  if (!request.brief) refuse('Give a brief: what the questions should be about.');
  if (request.frames === 0) refuse('The writer must see the video. Give 1 frame or more.');
  const [file] = mediaOf(store, dataset, request.media);
  if (file) new DraftSaver(store, dataset, request).build(file, 'Which?', ['this', 'that'], 0);
}

export function draftingStep(services: Services, dataset: Dataset, model: string, request: MakeStep): MakingStep {
  const { store } = services;
  const { step, brief = '', checker = model, frames = DRAFT_DEFAULTS.frames, maxSide, tags, task, seed } = request;
  const { count: perMedium = DRAFT_DEFAULTS.count } = request;
  const wanted = (file: MediaFile) => perMedium - askedSoFar(refOf(store, dataset, file), brief);
  const mediaFor = (file: MediaFile): MediaRequest => {
    const kind = kindOf(file);
    const sampling = kind === 'video' ? { frames, timestamps: true } : { frames: 1 };
    return { path: file.path, kind, ...sampling, maxSide: maxSide ?? MAX_SIDE[kind] };
  };

  async function draft(ask: AskPrompt, file: MediaFile, saver: DraftSaver): Promise<void> {
    const [media, asked, existing] = [mediaFor(file), wanted(file), questionsOn(refOf(store, dataset, file))];
    const probing = media.kind === 'video' ? services.media.video(file.path) : undefined;
    // The error of a file that cannot be read is thrown within the call, which records it for this job alone.
    const seconds = (await probing?.catch(() => undefined))?.probe.duration;
    const shown = async () => {
      await probing;
      return [media];
    };
    const values = {
      ...{ brief, count: String(asked), seconds: seconds?.toFixed(1) ?? '' },
      existing:
        existing
          .slice(-EXISTING_SHOWN)
          .map(({ question }) => `\n- ${question}`)
          .join('') || 'none',
    };
    // A reply with no whole draft in it is asked for again on a retry, unless the writer found nothing to ask.
    const read = (reply: Reply | null) => {
      const said = readJsonReply(reply?.text ?? '', writerReply);
      const drafts = said && readDrafts(said, seconds);
      return drafts?.kept.length || said?.questions.length === 0 ? drafts : undefined;
    };
    const isUsable = (reply: Reply) => read(reply) !== undefined;
    const written = read(
      (await ask({ name: 'draft', prompt: PROMPTS[media.kind], values, media: shown, isUsable })).reply,
    );
    if (!written) return;
    const { kept, dropped } = withoutRepeats(written.kept, existing);
    const checked: CheckedDraft[] = [];
    for (const draft of kept.slice(0, asked)) {
      const flags = await checkDraft(ask, draft, { media, seconds });
      if (!flags) return;
      checked.push({ ...draft, flags });
    }
    // Meanwhile the file may have been removed, or another model may have done this work.
    if (!store.datasets.mediaNamed(dataset.id, file.name) || wanted(file) <= 0) return;
    const surplus = kept
      .slice(asked)
      .map(({ question }) => ({ question, kind: 'surplus' as const, reason: `Only ${asked} were asked for.` }));
    saver.save(file, { brief, asked, dropped: [...written.dropped, ...dropped, ...surplus] }, checked, model, checker);
    services.emit({ type: 'changed', topics: ['datasets'] });
  }

  const due = () => {
    const files = mediaOf(store, dataset, request.media);
    const left = files.filter((file) => wanted(file) > 0);
    const found = left.filter(({ path }) => isFile(path));
    const saver = new DraftSaver(store, dataset, request);
    const missing = `${count(left.length - found.length, 'file')} cannot be found. Relink them on the Datasets screen.`;
    return {
      tasks: found.map((file) => ({
        id: file.name,
        media: [mediaFor(file)],
        work: (ask: AskPrompt) => draft(ask, file, saver),
      })),
      calls: found.reduce((sum, file) => sum + 1 + wanted(file) * (1 + ASSUMED.blindCalls), 0),
      waiting:
        files.length === 0
          ? 'The dataset has no video or picture yet. Add some.'
          : left.length > found.length
            ? missing
            : undefined,
    };
  };

  type Guess = (
    media: MediaRequest,
    drafts: number,
    call: (prompt: string, more: number, output: number, media?: MediaRequest) => Call,
  ) => Call[];
  const callsBy =
    (guess: Guess): WorkStep['calls'] =>
    async (tasks, capabilities, prompts) => {
      const files = tasks.flatMap(({ id }) => store.datasets.mediaNamed(dataset.id, id) ?? []);
      const byKind = [...Map.groupBy(files, kindOf).values()].map(async (alike) => {
        const shape = await shapeOf(services.media, mediaFor(alike[0] as MediaFile));
        return alike.flatMap((file) =>
          guess(mediaFor(file), wanted(file), (prompt, characters, output, media) =>
            callFor(capabilities, media, shape, `${prompts[prompt]?.text}${' '.repeat(characters)}`, output),
          ),
        );
      });
      return (await Promise.all(byKind)).flat();
    };

  return {
    run: { kind: 'making', name: `${dataset.name}-make-${step}-${model}`, datasetId: dataset.id, model },
    request: { making: request },
    identity: (modelAndPrompts) => [
      ...['making', dataset.id, ...modelAndPrompts, step, request.media],
      { brief, checker, perMedium, frames, maxSide, tags, task, seed },
    ],
    prompts: [...Object.values(PROMPTS), EVIDENCE_PROMPT, BLIND_PROMPT],
    due,
    pending: () => due().tasks,
    calls: callsBy((media, drafts, call) => [call(PROMPTS[media.kind], brief.length, drafts * ASSUMED.tokens, media)]),
    checker: {
      name: checker,
      calls: callsBy((media, drafts, call) => {
        const check = (prompt: string, shown?: MediaRequest) =>
          call(prompt, 3 * ASSUMED.tokens, ASSUMED.answerTokens, shown);
        const evidence = check(EVIDENCE_PROMPT, { ...media, frames: Math.min(media.frames, EVIDENCE_FRAMES) });
        const each = [evidence, ...Array<Call>(ASSUMED.blindCalls).fill(check(BLIND_PROMPT))];
        return Array<Call[]>(drafts).fill(each).flat();
      }),
    },
    basis: `Assumes files like the first, and ${1 + ASSUMED.blindCalls} checks a draft (there are 2 to 5).`,
    unusable:
      'The writer sent no whole question in the JSON that the prompt asks for, or a reply was empty or cut off.',
    reopens: true,
    shown: { step, model },
  };
}
