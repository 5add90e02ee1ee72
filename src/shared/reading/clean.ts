/** What a reader made of a reply. `why` is a sentence for the person looking at the result. */
export interface Reading {
  read: string | null;
  why: string;
}

export const unread = (why: string): Reading => ({ read: null, why });

const THOUGHT = 'think|thinking|thought|reasoning';
const END_TOKENS = /<\/s>|<\|[a-z_]+\|>|<(?:eos|end_of_turn|end_of_utterance)>/gi;

/** The reply without its reasoning. An unclosed block runs to the end; some chat templates send only the closing tag. */
export function withoutReasoning(reply: string): string {
  const closings = [...reply.matchAll(new RegExp(`</(?:${THOUGHT})>`, 'gi'))];
  const last = closings.at(-1);
  const after = last ? reply.slice(last.index + last[0].length) : reply;
  const opening = after.search(new RegExp(`<(?:${THOUGHT})>`, 'i'));
  return (opening < 0 ? after : after.slice(0, opening)).replace(END_TOKENS, '').trim();
}

/** Markdown and LaTeX decoration removed, and runs of spaces made one. */
export function plainText(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\\(?:text\w*|math\w*|emph|boxed)\s*\{([^{}]*)\}/g, '$1')
    .replace(/\\(?:begin|end)\{\w+\}|\\item\b|\\[()[\]]|```\w*|<\/?(?:b|i|u|em|strong|p)>/g, ' ')
    .replace(/\*+|`|__+|\$(?!\d)/g, '')
    .replace(/[^\S\n]+/g, ' ')
    .replace(/^ ?(?:#{1,6}|>|[-•]) /gm, '')
    .replace(/ ?\n\s*/g, '\n')
    .replace(/^(?:assistant|response|output) ?:\s*/i, '')
    .trim();
}

const MARKED = [
  /<(?:final_)?answer>((?:(?!<\/?(?:final_)?answer>).){1,2000})(?:<\/(?:final_)?answer>|$)/gis,
  /\\boxed\s*\{((?:[^{}]|\{[^{}]*\}){1,500})\}/g,
  /["'](?:final_|best_)?(?:answer|option|choice|verdict)["']\s*:\s*["']?([^"'\n}]{1,500})/gi,
];

/** The answer that a reply sets apart in a tag, a box or a JSON field; the last, if it does so twice. */
export function markedAnswer(reply: string): string | undefined {
  for (const pattern of MARKED) {
    const found = [...reply.matchAll(pattern)].at(-1)?.[1]?.trim();
    if (found) return found;
  }
  return undefined;
}

/** Says that the question cannot be answered, or that no option fits. */
export const DECLINES =
  /^(?:neither|none)\b|\b(?:none|neither) of (?:the|these|them)\b|\b(?:can ?not|can['’]t|unable to|not able to|impossible to|not possible to|(?:hard|difficult) to|no way to)(?: be)?(?: \w+ly)? (?:tell|say|determin|answer|know|decid|choose|identif|help|provide|assess|ascertain|view|watch|access)|\b(?:not sure|unsure|unclear|uncertain|do(?: not|n['’]t) know|not enough information|no idea)\b/i;
