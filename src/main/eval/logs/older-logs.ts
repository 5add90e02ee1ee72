// Log folders that have no `record`, as FrameJudge wrote them up to workspace format 6. What they do hold stands in for it.
import { type Item, type Question, splitOptions } from '../../../shared/items';
import type { RunSettings } from '../../../shared/runs';
import { fieldsOf } from '../../formats/json';
import type { LogHead, Sample } from './format';
import { settingsSchema } from './record';

/** They name each prompt by its source and hash, and do not hold its text. Undefined where they cannot be read. */
export function settingsIn({ request, settings }: LogHead): RunSettings | undefined {
  const { frames, frameSide, pictureSide, perSecond, subtitles, spacing, shuffle } = settings;
  const prompts = Object.entries(fieldsOf(settings.prompts)).map(([name, origin]) => {
    const [source, hash] = String(origin).split(' ');
    return [name, { text: '', hash, source }];
  });
  return settingsSchema.safeParse({
    ...{ model: settings.model, gaze: settings.gaze, search: settings.search, delivery: settings.dataFormat },
    selection: request,
    sampling: frames ? { frames, frameSide, pictureSide, perSecond, subtitles, spacing, shuffle } : undefined,
    options: request.options,
    textOnly: settings.mode === 'text-only' || undefined,
    prompts: Object.fromEntries(prompts),
  }).data;
}

function questionIn({ question: text, answer }: Sample, isSearch: boolean): Question {
  const { question, options } = splitOptions(text);
  const right = options.find((option) => answer === `${option.label}. ${option.text}`);
  if (right && !isSearch) return { kind: 'choice', question, options, key: right.label };
  const isYesNo = !isSearch && (answer === 'yes' || answer === 'no');
  return { kind: isYesNo ? 'yes-no' : 'open', question: text, options: [], key: answer };
}

/** It lacks the item's window, its conflicting set and the source's other fields. */
export function itemIn(sample: Sample, isSearch: boolean): Item {
  const { id, task, question, answer, media, image_url: url, bbox: box, answer_letter: keyLetter } = sample;
  const isPicture = isSearch || sample.original_image !== undefined || sample.frames[0]?.time === null;
  return {
    ...{ id, task, ...questionIn(sample, isSearch) },
    media: { name: media, kind: isPicture ? 'image' : 'video', url },
    source: { question, answer: answer ?? '' },
    evidence: box && { box },
    alsoRight: sample.alt_answers,
    alwaysWrong: sample.neg_answers,
    groups: sample.categories,
    meta: keyLetter ? { keyLetter } : undefined,
    extra: {},
  };
}
