// TempCompass's two steps: multi-choice questions from a record, and the other formats from those.

import { z } from 'zod';
import { recordText } from '../../../../shared/benchmarks/tempcompass';
import type { AspectRecord } from '../../../../shared/benchmarks/tempcompass-schemas';
import type { Made } from '../../../../shared/curation/make-api';
import { setOf } from '../../../../shared/curation/making';
import type { Author } from '../../../../shared/curation/review';
import { bareQuestion, type Item, optionText } from '../../../../shared/items';
import { normalised } from '../../../../shared/reading/words';
import { count } from '../../../../shared/text';
import { type Batch, hasBatch, sumOf, syncBatches } from '../../../curation/make/batches';
import { inRandomOrder, randomFor } from '../../../curation/make/chance';
import { itemsOn, refOf, videosOf } from '../../../curation/make/media';
import { type MediumRef, readNote, writeNote } from '../../../curation/make/notes';
import { line, type MakeJob, NO_VIDEO, type Scope, type StepKind, showing } from '../../../curation/make/step';
import { hashOf } from '../../../formats/hash';
import { isFile } from '../../../formats/source';
import type { MediaRequest } from '../../../media/service';
import type { MediaFile } from '../../../store/datasets';
import type { Task as Format } from '../layout';
import { captioning, captionMatching, MATCHING_STYLES, multiChoice, type Topic, toItem, type Wording } from './formats';
import { recordsOf, videoId } from './records';

const allDiffer = (texts: string[]): boolean => new Set(texts.map(normalised)).size === texts.length;

interface Subject extends Topic {
  medium: MediumRef;
  record: AspectRecord | undefined;
  /** The same aspect's records on the other videos of its conflicting set. */
  rivals: AspectRecord[];
  items: Item[];
}

/** Each aspect of each video that has a record or a question. */
function subjectsOf({ services: { store }, dataset, request }: Scope): Subject[] {
  const all = videosOf(store, dataset, undefined);
  const videos = new Set(all.map(videoId));
  const setName = (file: MediaFile) => setOf(videoId(file), videos) ?? file.name;
  const sets = Map.groupBy(all, setName);
  const itemsOf = itemsOn(store, dataset);
  return videosOf(store, dataset, request.media).flatMap((file) => {
    const records = recordsOf(file);
    const others = (sets.get(setName(file)) ?? []).filter(({ id }) => id !== file.id).flatMap(recordsOf);
    const aspects = new Set([
      ...records.map(({ aspect }) => aspect),
      ...itemsOf(file.name).flatMap(({ groups }) => groups[0] ?? []),
    ]);
    return [...aspects].map((aspect) => ({
      ...{ file, aspect, videos, medium: refOf(store, dataset, file) },
      record: records.find((record) => record.aspect === aspect),
      rivals: others.filter((other) => other.aspect === aspect),
      items: itemsOf(file.name).filter(({ groups }) => groups[0] === aspect),
    }));
  });
}

const batchOf = ({ aspect }: Subject, format: Format): string => `${format}/${aspect}`;

/** Questions that came with an import, or were typed, are not written again, unless their video is asked for by name. */
function isDue({ request }: Scope, subject: Subject, format: Format, basis: string): boolean {
  if (hasBatch(subject.medium, batchOf(subject, format)))
    return readNote(subject.medium, `basis ${batchOf(subject, format)}`) !== basis;
  return request.media !== undefined || !subject.items.some(({ task }) => task === format);
}

function saveWritten(subject: Subject, basis: string, model: string, formats: [Format, Batch[]][]): void {
  const batches = new Map(formats.map(([format, drafts]) => [batchOf(subject, format), drafts]));
  subject.medium.store.db.write(() => {
    syncBatches(subject.medium, batches, { kind: 'model', name: model });
    for (const batch of batches.keys()) writeNote(subject.medium, `basis ${batch}`, basis);
  });
}

const draftsOf = (subject: Subject, format: Format, wordings: Wording[], check?: Item['check']): Batch[] =>
  wordings.map((wording, index) => ({
    key: String(index),
    content: [wording, check],
    build: (freeId) => [toItem(subject, format, wording, freeId, { index, check })],
  }));

/** The right one comes first, and lands at a seeded place. */
function mixed({ request }: Scope, { file, aspect }: Subject, about: unknown, texts: string[]): [string[], number] {
  const options = inRandomOrder(texts, randomFor(request.seed ?? 0, file.name, aspect, about));
  return [options, options.indexOf(texts[0] as string)];
}

const writtenChoices = z.object({
  questions: z
    .array(
      z
        .object({ question: line, right: line, wrong: z.array(line).min(1).max(3) })
        .refine(({ right, wrong }) => allDiffer([right, ...wrong])),
    )
    .min(1),
});

const shown = (path: string, frames?: number): MediaRequest[] =>
  frames ? [{ path, kind: 'video', frames, maxSide: 512 }] : [];

/** Step 1: about five multi-choice questions from a record, and from the video where it is at hand. */
export const questions: StepKind = {
  prompts: {
    'make-multi-choice': (capabilities, video, text, frames) =>
      showing(shown('', frames)[0])(capabilities, video, text),
  },
  frames: 16,
  pending(scope) {
    const subjects = subjectsOf(scope);
    const tasks = subjects.flatMap((subject): MakeJob[] => {
      const { file, aspect, record, rivals } = subject;
      const basis = hashOf([record?.subject, record && recordText(record)]);
      if (!record || !isDue(scope, subject, 'multi-choice', basis)) return [];
      const work: MakeJob['work'] = async (ask, model) => {
        const values = {
          aspect,
          subject: record.subject,
          truth: recordText(record),
          rivals: rivals.map(recordText).join('; ') || 'none',
        };
        const media = () => (isFile(file.path) ? shown(file.path, scope.request.frames) : []);
        const said = await ask({ prompt: 'make-multi-choice', values, media, reply: writtenChoices });
        if (!said) return;
        const distinct = [...Map.groupBy(said.questions, ({ question }) => normalised(question)).values()].flatMap(
          ([first]) => first ?? [],
        );
        const wordings = distinct.map(({ question, right, wrong }, index) =>
          multiChoice(question, ...mixed(scope, subject, index, [right, ...wrong])),
        );
        saveWritten(subject, basis, model, [['multi-choice', draftsOf(subject, 'multi-choice', wordings)]]);
      };
      return [{ id: `${file.name}/${aspect}`, work }];
    });
    const videos = videosOf(scope.services.store, scope.dataset, scope.request.media).length;
    if (videos === 0) return { tasks, waiting: NO_VIDEO };
    const bare = videos - new Set(subjects.map(({ file }) => file.id)).size;
    return {
      tasks,
      waiting: bare
        ? `There is no record yet for ${count(bare, 'video')}. Write one, or have a model draft it.`
        : undefined,
    };
  },
};

/** The subjects whose multi-choice questions have been through review, each with those that passed. */
function reviewed(scope: Scope): { ready: { subject: Subject; choices: Item[] }[]; waiting: Subject[] } {
  const {
    services: { store },
    dataset,
    request,
  } = scope;
  const [accepted, rejected] = [store.items.idsIn(dataset.id, 'accepted'), store.items.idsIn(dataset.id, 'rejected')];
  const all = subjectsOf(scope)
    .map((subject) => ({
      subject,
      choices: subject.items.filter(
        ({ id, task, key }) => task === 'multi-choice' && key !== null && !rejected.has(id),
      ),
    }))
    .filter(({ choices }) => choices.length > 0);
  const isReady = ({ choices }: { choices: Item[] }) =>
    request.unreviewed || choices.every(({ id }) => accepted.has(id));
  return { ready: all.filter(isReady), waiting: all.filter((entry) => !isReady(entry)).map(({ subject }) => subject) };
}

/** The right answer first, and the others in an order that a reshuffle of the options does not change. */
const answersOf = (item: Item): string[] => [
  optionText(item, item.key) as string,
  ...item.options.flatMap(({ label, text }) => (label === item.key ? [] : text)).sort(),
];

function saveCaptioning(scope: Scope, subject: Subject, first: Item): Made {
  const about = { subject: subject.record?.subject ?? 'entire video', aspect: subject.aspect };
  const wordings = captioning(about, ...mixed(scope, subject, 'captioning', answersOf(first)));
  const drafts = draftsOf(subject, 'captioning', wordings, bareQuestion(first));
  // A rule words them, but their key is the multi-choice question's, and so a model's label if that is.
  const [{ kind, name } = {}] = scope.services.store.items.revisions(scope.dataset.id, first.id);
  const author: Author = kind === 'model' && name ? { kind, name } : { kind: 'rule', name: 'captioning-variants' };
  return syncBatches(subject.medium, new Map([[batchOf(subject, 'captioning'), drafts]]), author);
}

/** The part of step 2 that needs no model. */
export function makeCaptioning(scope: Scope): Made {
  const due = reviewed(scope).ready.filter(({ subject }) => isDue(scope, subject, 'captioning', ''));
  return scope.services.store.db.write(() =>
    sumOf(due.map(({ subject, choices }) => saveCaptioning(scope, subject, choices[0] as Item))),
  );
}

/** Step 2: yes/no, caption matching and captioning, from the multi-choice questions that a person has accepted. */
export const formats: StepKind = {
  prompts: { 'make-yes-no': showing(), 'make-captions': showing() },
  pending(scope) {
    const { ready, waiting } = reviewed(scope);
    if (ready.length + waiting.length === 0)
      return { tasks: [], waiting: 'There is no multi-choice question to build on. Write those first.' };
    const tasks = ready.flatMap(({ subject, choices }): MakeJob[] => {
      const listed = choices.map((item, index) => {
        const [right, ...wrong] = answersOf(item);
        return `${index + 1}. ${item.question}\n   Right: ${right}\n   Wrong: ${wrong.join('; ')}`;
      });
      const basis = hashOf(listed);
      if (!isDue(scope, subject, 'yes_no', basis)) return [];
      const work: MakeJob['work'] = async (ask, model) => {
        const values = {
          aspect: subject.aspect,
          questions: listed.join('\n'),
          rivals: subject.rivals.map(recordText).join('; ') || 'none',
        };
        const pair = z.object({ yes: line, no: line }).refine(({ yes, no }) => allDiffer([yes, no]));
        const asked = await ask({
          prompt: 'make-yes-no',
          values,
          reply: z.object({ pairs: z.array(pair).length(choices.length) }),
        });
        const captions = z
          .object({ true: line, false: z.array(line).length(3) })
          .refine((said) => allDiffer([said.true, ...said.false]));
        const told = asked && (await ask({ prompt: 'make-captions', values, reply: captions }));
        if (!asked || !told) return;
        const sides = asked.pairs.flatMap(({ yes, no }) => [
          { question: yes, answer: 'yes' },
          { question: no, answer: 'no' },
        ]);
        // A question that is written twice is asked once, and one that is given both answers is not asked.
        const yesNo = [...Map.groupBy(sides, ({ question }) => normalised(question)).values()].flatMap(
          ([first, ...same]) => (first && same.every(({ answer }) => answer === first.answer) ? first : []),
        );
        const matching = MATCHING_STYLES.map((style, index) =>
          captionMatching(
            style,
            ...mixed(scope, subject, `caption ${index}`, [told.true, told.false[index] as string]),
          ),
        );
        subject.medium.store.db.write(() => {
          saveWritten(subject, basis, model, [
            ['yes_no', draftsOf(subject, 'yes_no', yesNo)],
            ['caption_matching', draftsOf(subject, 'caption_matching', matching)],
          ]);
          if (isDue(scope, subject, 'captioning', '')) saveCaptioning(scope, subject, choices[0] as Item);
        });
      };
      return [{ id: `${subject.file.name}/${subject.aspect}`, work }];
    });
    const held = new Set(waiting.filter((subject) => isDue(scope, subject, 'yes_no', '')).map(({ file }) => file.id))
      .size;
    return {
      tasks,
      waiting: held
        ? `The multi-choice questions of ${count(held, 'video')} are not all accepted or rejected yet. Review them first.`
        : undefined,
    };
  },
};
