// Hides the names by which an answer could give its model away.

export const MASK = '[model]';

/** Names that models call themselves by, whatever they are called in a config. */
const FAMILIES =
  'ChatGPT|GPT|Claude|Gemini|Gemma|Qwen|Tongyi Qianwen|LLaVA|Llama|InternVL|InternLM|MiniCPM|Pixtral|Mistral|Grok|DeepSeek|Reka|Aria|Phi|GLM|Kimi|Molmo|Vicuna|SmolVLM';
const VERSION = String.raw`(?:[-_ ]?\d+(?:\.\d+)*[a-z]*\b)?(?:-[a-z\d]+(?:\.\d+)*)*(?: (?:Pro|Flash|Ultra|Sonnet|Opus|Haiku|Core|mini|Turbo|Vision)\b)*`;
const NAME = `(?:${FAMILIES})${VERSION}(?![a-z])`;
const MAKERS =
  'Google DeepMind|Google|DeepMind|Anthropic|OpenAI|Meta AI|Meta|Alibaba Cloud|Alibaba|Microsoft|xAI|Mistral AI|Moonshot AI';
const AN_AI = String.raw`\**,? (?:an?|the|your) (?:[\w-]+ ){0,3}(?:AI|LLM|language model|multimodal model|chatbot|(?:virtual|helpful) assistant)\b`;
// In a look-behind, `\**` would take quadratic time on a run of stars in Node 22.
/** Many families share a name with a person, an animal or a star sign, and are masked only where the words show that a model is meant. */
const AS_A_MODEL = new RegExp(
  [
    String.raw`\b(?:${MAKERS})(?:['’]s)? ${NAME}`,
    String.raw`\b${NAME},? (?:by|from) (?:${MAKERS})\b`,
    String.raw`\b${NAME}(?=${AN_AI})`,
    String.raw`\b(?=(?:${FAMILIES})(?:[-_ ]?\d[\d.]*)?[- ](?:Pro|Flash|Ultra|Sonnet|Opus|Haiku)\b)${NAME}`,
    String.raw`(?<=\bas \*{0,4})${NAME}(?=\**,? I\b)`,
    String.raw`(?<=\bthis is \*{0,4})(?=(?:${FAMILIES})[-_ ]?\d)${NAME}`,
  ].join('|'),
  'gi',
);
/** Straight after an opening quotation mark, or a few words after it, someone in the video is speaking. */
const INTRODUCED = new RegExp(
  String.raw`(?<=(?<!(?:^|[\s:(])["“]\b[^"”\n]{0,60}|["“])\b(?:I am|I['’]m|my name is|call me) (?:an? |the )?\*{0,4})${NAME}`,
  'gi',
);
const MAKER =
  /(?<=\b(?:model|assistant|AI|I was|I am|I['’]m),? (?:\w+ ){0,2}(?:trained|developed|created|built|made) by \*{0,4})[A-Z][\w.-]*\w(?: [A-Z]\w*)*/g;
const UNMISTAKABLE = new RegExp(
  String.raw`\b(?:(?:Chat)?GPT|OpenAI|Anthropic|Qwen|LLaVA|InternVL|MiniCPM|DeepSeek|SmolVLM)${VERSION}(?![a-z])`,
  'gi',
);

/** A name however it is spaced: `org/GPT-4o_mini` also finds `gpt 4o mini`. One or two letters would be found everywhere. */
function spelling(name: string): string[] {
  return [...new Set([name, name.split('/').at(-1) ?? name])].flatMap((form) => {
    const parts = form.match(/\p{L}+|\p{N}+/gu) ?? [];
    return parts.join('').length > 2 || /\p{L}\p{N}/u.test(form) ? parts.join('[^\\p{L}\\p{N}\\n]{0,2}') : [];
  });
}

/** `names` should be all of the arena's models: masking only a battle's own two would tell which they are. */
export function nameMasker(names: Iterable<string>): (answer: string) => string {
  const spellings = [...names].flatMap(spelling).sort((a, b) => b.length - a.length);
  const known = spellings.length
    ? [new RegExp(`(?<![\\p{sc=Latin}\\p{N}])(?:${spellings.join('|')})(?![\\p{sc=Latin}\\p{N}])`, 'giu')]
    : [];
  return (answer) =>
    [AS_A_MODEL, ...known, INTRODUCED, UNMISTAKABLE, MAKER].reduce(
      (text, pattern) => text.replace(pattern, MASK),
      answer,
    );
}
