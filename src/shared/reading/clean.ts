/** What a reader made of a reply. `why` is a sentence for the person looking at the result. */
export interface Reading {
  read: string | null;
  why: string;
}

export const unread = (why: string): Reading => ({ read: null, why });

const THOUGHT = '(?:[a-z]{1,12}[:_])?(?:think|thinking|thought|reasoning)|scratchpad|inner_monologue';
/** How model families open and close their reasoning, where the server leaves it in the text. */
const REASONING_MARKERS = [
  [`<(?:${THOUGHT})>`, `</(?:${THOUGHT})>`],
  [String.raw`\[THINK\]`, String.raw`\[/THINK\]`],
  ['◁think▷', '◁/think▷'],
  [
    String.raw`<\|(?:begin_of_thought|start_thinking|think)\|>`,
    String.raw`<\|(?:end_of_thought|end_thinking|/think)\|>`,
  ],
  [String.raw`<\|channel\|>analysis`, String.raw`<\|channel\|>final(?:<\|message\|>)?|assistantfinal`],
  [String.raw`<\|channel>thought`, String.raw`<channel\|>`],
  ['<unused94>', '<unused95>'],
  ['^Here is my thought process:', '^Here is my response:'],
];
const OPENING = new RegExp(REASONING_MARKERS.map(([opening]) => opening).join('|'), 'im');
const CLOSING = new RegExp(REASONING_MARKERS.map(([, closing]) => closing).join('|'), 'gim');
const END_TOKENS = /<\/s>|<\|[a-z_]+\|>|<(?:eos|end_of_turn|end_of_utterance)>/gi;

const beforeReasoning = (text: string): string => (text.split(OPENING, 1)[0] ?? '').replace(END_TOKENS, '').trim();

/** The reply without its reasoning. An unclosed block runs to the end; some chat templates send only the closing tag. */
export function withoutReasoning(reply: string): string {
  let end = 0;
  for (const closing of reply.matchAll(CLOSING)) end = closing.index + closing[0].length;
  const after = reply.slice(end);
  const answerComesFirst = end > 0 && !OPENING.test(after) && OPENING.test(reply);
  return beforeReasoning(after) || (answerComesFirst ? beforeReasoning(reply) : '');
}

/** Unicode normalisation takes quadratic time on a long run of combining marks, so such a run is cut short. */
export const normalForm = (text: string): string =>
  text.replace(/[\p{M}\uFF9E\uFF9F]{31,}/gu, (marks) => marks.slice(0, 30)).normalize('NFKC');

/** Markdown and LaTeX decoration removed, and runs of spaces made one. */
export function plainText(text: string): string {
  return normalForm(text)
    .replace(/\\(?:text\w*|math\w*|emph|boxed)\s*\{([^{}]*)\}/g, '$1')
    .replace(/\\(?:begin|end)\{\w+\}|\\item\b|\\[()[\]]|```\w*|<\/?p>/g, ' ')
    .replace(/<\/?(?:b|i|u|em|strong)>|\*+|`|__+|\$(?!\d)/g, '')
    .replace(/[^\S\n]+/g, ' ')
    .replace(/^ ?(?:#{1,6}|>|[-•]) /gm, '')
    .replace(/ ?\n\s*/g, '\n')
    .replace(/^(?:assistant|response|output) ?:\s*/i, '')
    .trim();
}

export const ANSWER_TAG = /<(?:final_)?answer>((?:(?!<\/?(?:final_)?answer>).){1,2000})(?:<\/(?:final_)?answer>|$)/gis;
export const BOXED = /\\boxed\s*\{((?:[^{}]|\{[^{}]{0,500}\}){1,500})\}/g;
const JSON_FIELD = /["'](?:final_|best_)?(?:answer|option|choice|verdict)["']\s*:\s*["']?([^"'\n}]{1,500})/gi;

/** The answer that a reply sets apart in a tag, a box or a JSON field; the last, if it does so twice. */
export function markedAnswer(reply: string): string | undefined {
  for (const pattern of [ANSWER_TAG, BOXED, JSON_FIELD]) {
    const found = [...reply.matchAll(pattern)].at(-1)?.[1]?.trim();
    if (found) return found;
  }
  return undefined;
}
