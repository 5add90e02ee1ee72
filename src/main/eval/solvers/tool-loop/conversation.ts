// The tool loop, replayed from the replies so far: what comes next, what is sent, and what happened.
import type { CallRecord, Reply, ToolCall } from '../../../../shared/calls';
import { mapBox, roundBox, type Size, sizeOfBox, type View, wholeOf } from '../../../../shared/geometry';
import type { Item } from '../../../../shared/items';
import type { PromptFile, RunSettings } from '../../../../shared/runs';
import { holdsTarget, type ToolStep, type Trace } from '../../../../shared/search';
import { fillPrompt } from '../../../engine/prompts';
import { Memo } from '../../../formats/memo';
import type { MediaRequest } from '../../../media/service';
import type { ModelRequest, Part, Turn } from '../../../models/model';
import type { Measures } from '../question';
import { callsIn, spokenIn } from './tool-calls';
import { BadCall, orderText, scaleText, Toolbox } from './tools';
import { firstView, type Room } from './views';

const MAX_MODEL_CALLS = 20;
const MAX_TOOL_CALLS_A_TURN = 16;

const toolboxes = new Memo<string, Toolbox>(16);

const roomOf = ({ sampling, search }: RunSettings): Room => ({
  side: sampling?.pictureSide ?? 0,
  pixels: search?.maxPixels,
});

function toolboxOf(settings: RunSettings): Toolbox | undefined {
  const tools = settings.search?.tools;
  const setting = tools && { box: tools.box, room: roomOf(settings) };
  return setting && toolboxes.get(JSON.stringify(setting), () => new Toolbox(setting));
}

const runsTools = (reply: Reply, position: number, { search }: RunSettings): boolean =>
  search?.tools !== undefined && position + 1 < MAX_MODEL_CALLS && callsIn(reply).length > 0;

export const isUsable = (reply: Reply, position: number, settings: RunSettings): boolean =>
  runsTools(reply, position, settings) || spokenIn(reply) !== '';

const originalOf = (first: View): Size => sizeOfBox(roundBox(mapBox(first.map, wholeOf(first))));

/** For each reply, the tools that it ran. */
function toolSteps({ evidence }: Item, first: View | undefined, replies: Reply[], settings: RunSettings): ToolStep[][] {
  const toolbox = toolboxOf(settings);
  if (!toolbox || !first) return replies.map(() => []);
  const pictures = [first];
  const run = (call: ToolCall, position: number): ToolStep => {
    const asked = { tool: call.name, arguments: call.arguments };
    try {
      if (position >= MAX_TOOL_CALLS_A_TURN)
        throw new BadCall(`At most ${MAX_TOOL_CALLS_A_TURN} tools run in one turn.`);
      const { parent, view, label, crops } = toolbox.use(call, pictures);
      const index = pictures.push(view) - 1;
      return {
        ...asked,
        label,
        said: `Picture ${index} (img_idx ${index}) is made from picture ${parent}, and is ${view.width} x ${view.height} pixels.`,
        picture: { index, parent, view: settings.search?.tools?.black ? { ...view, black: true } : view },
        found: crops && evidence?.box !== undefined && holdsTarget(view, evidence.box, originalOf(first)),
      };
    } catch (error) {
      if (!(error instanceof BadCall)) throw error;
      return { ...asked, said: `Error: ${error.message} No picture was made.`, found: false };
    }
  };
  return replies.map((reply, position) => (runsTools(reply, position, settings) ? callsIn(reply).map(run) : []));
}

function toTurn(reply: Reply, steps: ToolStep[], original: MediaRequest): Turn {
  const pictureOf = ({ picture }: ToolStep): Part[] =>
    picture ? [{ type: 'media', media: { ...original, url: undefined, view: picture.view } }] : [];
  if (!reply.toolCalls?.length) {
    // The server knows of no call, so it would refuse a tool message.
    const parts = steps.flatMap((step): Part[] => [
      { type: 'text', text: `<tool_response>${step.said}</tool_response>` },
      ...pictureOf(step),
    ]);
    return { reply, results: [], parts };
  }
  const results = reply.toolCalls.map((call, index) => {
    const step = steps[index] as ToolStep;
    return { call, parts: [{ type: 'text' as const, text: step.said }, ...pictureOf(step)] };
  });
  return { reply, results, parts: [] };
}

/** The file holds several wordings, with a line of `---` between them. They are taken in turn. */
function wording(file: PromptFile, attempt: number, question: string): Part {
  const all = file.text.split(/^---$/m).map((text) => text.trim());
  return { type: 'text', text: fillPrompt({ ...file, text: all[attempt % all.length] as string }, { question }) };
}

function shown({ original, ...picture }: MediaRequest & { original?: Size }, settings: RunSettings): MediaRequest {
  // A picture that goes by its address is not shrunk on the way.
  const room = picture.url ? { side: Number.POSITIVE_INFINITY } : roomOf(settings);
  return { ...picture, view: original && firstView(original, room) };
}

export function continues(replies: Reply[], settings: RunSettings): boolean {
  const last = replies.at(-1);
  if (!last || runsTools(last, replies.length - 1, settings)) return true;
  const answerless = replies.filter((reply, position) => !isUsable(reply, position, settings)).length;
  return spokenIn(last) === '' && answerless <= (settings.search?.nullRetries ?? 0);
}

/** `original` is the picture's size, unless only its address is known. */
export function nextRequest(
  item: Item,
  given: (MediaRequest & { original?: Size }) | undefined,
  replies: Reply[],
  settings: RunSettings,
  prompts: { first(measures: Measures): string; again: PromptFile },
): ModelRequest {
  const { question } = item.source;
  const picture = given && shown(given, settings);
  const box = settings.search?.tools?.box;
  const text = prompts.first({
    ...(picture?.view && { width: String(picture.view.width), height: String(picture.view.height) }),
    box: box ? `${orderText(box)}, ${scaleText(box)}` : '',
    size: picture?.view ? `${picture.view.width} x ${picture.view.height}` : '',
  });
  const parts: Part[] = [...(picture ? [{ type: 'media' as const, media: picture }] : []), { type: 'text', text }];
  const steps = toolSteps(item, picture?.view, replies, settings);
  const turns: Turn[] = [];
  let rewordings = 0;
  for (const [position, reply] of replies.entries()) {
    const ran = steps[position] ?? [];
    if (picture && ran.length) {
      turns.push(toTurn(reply, ran, picture));
      continue;
    }
    // Providers refuse an empty turn, so it is left out, and the new wording follows what the user said last.
    const said = turns.at(-1)?.parts ?? parts;
    if (steps[position - 1]?.length === 0) said.pop();
    said.push(wording(prompts.again, rewordings++, question));
  }
  return { parts, turns, tools: toolboxOf(settings)?.describe() };
}

export function trace(item: Item, calls: CallRecord[], settings: RunSettings): Trace {
  const first = calls[0]?.media[0]?.view;
  const answered = calls.flatMap(({ id, reply }) => (reply ? { id, reply } : []));
  const steps = toolSteps(
    item,
    first,
    answered.map(({ reply }) => reply),
    settings,
  );
  return {
    original: first ? originalOf(first) : null,
    turns: answered.map(({ id, reply: { text, reasoning } }, position) => ({
      call: id,
      text,
      reasoning,
      steps: steps[position] ?? [],
    })),
  };
}
