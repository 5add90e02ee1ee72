// A request as the messages that the Python process takes, and its answer as a reply.
import type { Reply } from '../../../shared/calls';
import type { MediaRequest } from '../../media/request';
import { NOTHING_SAID } from '../conversation';
import type { CallContext, ModelRequest, Part, Tool } from '../model';

type WirePart =
  | { type: 'text'; text: string }
  | { type: 'picture' | 'frame' | 'video'; file: string; jpegs: string[]; times?: number[] };

export interface WireMessage {
  role: 'system' | 'user' | 'assistant';
  content: WirePart[];
}

export interface Answer {
  text?: string;
  isCutOff?: boolean;
  /** For each label that was asked about: the probability that a reply begins with it. */
  probabilities?: number[];
  promptTokens: number;
  replyTokens: number;
  reusedTokens: number;
  seconds: number;
  contextLength?: number | null;
  /** Why the attention cache of a video's frames is not reused. */
  obstacle: string | null;
}

/** With less of its probability on the labels than this, the model was not about to name one. */
const LEAST_ON_LABELS = 0.01;

const text = (words: string): WirePart => ({ type: 'text', text: words });

/** A processor takes a video whole, so frames with lines of text among them go as pictures. */
function mediaParts(media: MediaRequest, context: CallContext): WirePart[] {
  const pieces = context.content(media);
  // Shuffled frames take each other's times, which would otherwise give the order away.
  const times = context.frameTimes?.(media).toSorted((a, b) => a - b) ?? [];
  const encoded = (jpeg: unknown) => (jpeg as Buffer).toString('base64');
  if (times.length > 0 && pieces.every(Buffer.isBuffer))
    return [{ type: 'video', file: media.path, jpegs: pieces.map(encoded), times }];
  const type = times.length > 0 ? 'frame' : 'picture';
  return pieces.map((piece) =>
    typeof piece === 'string' ? text(`${piece}\n`) : { type, file: media.path, jpegs: [encoded(piece)] },
  );
}

/** Few chat templates take tools, so they are described in the form that open models are most often trained on. */
const toolsText = (tools: Tool[]): string =>
  [
    'You can call these tools:',
    `<tools>\n${tools.map((tool) => JSON.stringify({ type: 'function', function: tool })).join('\n')}\n</tools>`,
    'To call one, write its name and arguments as JSON:',
    '<tool_call>\n{"name": <function-name>, "arguments": <args-json-object>}\n</tool_call>',
  ].join('\n');

export function messagesOf({ system, tools, parts, turns = [] }: ModelRequest, context: CallContext): WireMessage[] {
  const contentOf = (list: Part[]) =>
    list.flatMap((part, index) =>
      part.type === 'media'
        ? mediaParts(part.media, context)
        : text(list[index + 1]?.type === 'text' ? `${part.text}\n` : part.text),
    );
  const instructions = [system, tools?.length && toolsText(tools)].filter(Boolean).join('\n\n');
  const later = turns.flatMap(({ reply, results, parts: said }): WireMessage[] => {
    const responses = results.flatMap((result) => [
      text('<tool_response>\n'),
      ...contentOf(result.parts),
      text('\n</tool_response>\n'),
    ]);
    return [
      { role: 'assistant', content: [text(reply.text || NOTHING_SAID)] },
      { role: 'user', content: [...responses, ...contentOf(said)] },
    ];
  });
  const first: WireMessage[] = instructions ? [{ role: 'system', content: [text(instructions)] }] : [];
  return [...first, { role: 'user', content: contentOf(parts) }, ...later];
}

/** The likeliest label stands as the reply's text, so that every reader and export takes it as any other answer. */
function weighed(labels: string[], probabilities: number[]): Reply {
  const total = probabilities.reduce((sum, probability) => sum + probability, 0);
  return {
    text: labels[probabilities.indexOf(Math.max(...probabilities))] ?? null,
    probabilities: Object.fromEntries(labels.map((label, index) => [label, (probabilities[index] ?? 0) / total])),
    warning:
      total < LEAST_ON_LABELS
        ? "The model was very unlikely to begin its reply with an option's label, so the likelihoods say little. Ask for the label alone in the prompt, and turn off any thinking."
        : undefined,
  };
}

export function replyOf(answer: Answer, labels: string[] = []): Reply {
  const { probabilities, obstacle, seconds } = answer;
  const reply: Reply = probabilities
    ? weighed(labels, probabilities)
    : { text: answer.text ?? null, finishReason: answer.isCutOff ? 'length' : 'stop' };
  const slower =
    obstacle &&
    `This model cannot share a video's attention cache between questions, as ${obstacle}. Each prompt was computed whole, which is slower.`;
  return {
    ...reply,
    usage: { input: answer.promptTokens, output: answer.replyTokens, cacheRead: answer.reusedTokens || undefined },
    seconds,
    contextLength: answer.contextLength ?? undefined,
    warning: [reply.warning, slower].filter(Boolean).join(' ') || undefined,
  };
}
