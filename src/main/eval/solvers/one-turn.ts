// The usual solver: the media and the question go in one request, and its reply is the answer.
import type { Item } from '../../../shared/items';
import { withoutReasoning } from '../../../shared/reading/clean';
import { DEFAULT_FRAMES, type PromptFile } from '../../../shared/runs';
import { type Measures, NOT_KNOWN, promptFor, promptKindOf, questionText } from './question';
import type { PromptSettings, Solver, SolverContext } from './solver';

/** The prompt that goes before each item's own, to say what is unusual about the run. */
const prefaces = ({ textOnly, gaze }: PromptSettings): string[] =>
  textOnly ? ['text-only'] : gaze ? ['gaze-overlay'] : [];

const promptByKind = (item: Item): string => `custom-${promptKindOf(item)}`;

/** The window's times or the picture's size, for a prompt that has a place for them. */
async function measures(item: Item, { text }: PromptFile, { shown, media }: SolverContext): Promise<Measures> {
  if (!/\{(?:start|end|duration|width|height|size)\}/.test(text)) return {};
  const { start = 0, end, kind } = item.media;
  const path = shown.toModel(item)?.path;
  const known = (value: number | undefined) => (value === undefined ? NOT_KNOWN : String(Number(value.toFixed(1))));
  if (kind === 'image') {
    const size = path ? await media.pictures.open(path) : undefined;
    return { width: known(size?.width), height: known(size?.height) };
  }
  const probe = path ? (await media.video(path)).probe : undefined;
  const last = probe ? Math.min(end ?? probe.duration, probe.duration) : end;
  return { start: known(start), end: known(last), width: known(probe?.width), height: known(probe?.height) };
}

type Choices = Partial<Solver['sampling'] & Pick<Solver, 'promptName' | 'promptTexts' | 'questionTime'>>;

export function oneTurn({
  frames = DEFAULT_FRAMES,
  perSecond,
  subtitles,
  pictureSide,
  promptName = promptByKind,
  ...more
}: Choices = {}): Solver {
  return {
    ...more,
    sampling: { frames, perSecond, subtitles, pictureSide },
    promptName,
    otherPrompts: prefaces,
    async request(item, _, context) {
      const { settings, shown } = context;
      const prompt = promptFor(item, { promptName }, settings);
      const asked = questionText(item, { promptName }, settings, await measures(item, prompt, context));
      const text = [...prefaces(settings).map((name) => settings.prompts[name]?.text), asked].join('\n\n');
      return { parts: [...shown.parts(item, shown.toModel(item)), { type: 'text', text }] };
    },
    continues: () => false,
    isUsable: ({ text }) => withoutReasoning(text ?? '') !== '',
    answerText: ({ text }) => text,
  };
}
