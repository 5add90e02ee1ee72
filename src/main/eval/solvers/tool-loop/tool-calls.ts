// Finds the tool calls in a reply. Some local servers leave them in its text.
import type { Reply, ToolCall } from '../../../../shared/calls';
import { withoutReasoning } from '../../../../shared/reading/clean';

const BLOCK = /<tool_call>(.*?)(?:<\/tool_call>|(?=<tool_call>)|$)/gis;

/** `<function=name><parameter=key>value</parameter></function>`, as Qwen's coder template writes a call. */
function fromTags(block: string): Omit<ToolCall, 'id'> | undefined {
  const name = /<function=([^<>\s]+)>/.exec(block)?.[1];
  const values = [...block.matchAll(/<parameter=(\w+)>(.*?)(?:<\/parameter>|(?=<parameter=|<\/function>)|$)/gs)].map(
    ([, key, value]) => [key, value?.trim()],
  );
  return name === undefined ? undefined : { name, arguments: JSON.stringify(Object.fromEntries(values)) };
}

function fromJson(block: string): Omit<ToolCall, 'id'> {
  try {
    const { name, arguments: given, parameters } = JSON.parse(block.replace(/^\s*```\w*|```\s*$/g, ''));
    const values = given ?? parameters ?? {};
    return { name: String(name ?? ''), arguments: typeof values === 'string' ? values : JSON.stringify(values) };
  } catch {
    // The broken text stands as the arguments, so that the model is told what is wrong with it.
    return { name: /"name"\s*:\s*"([^"]*)"/.exec(block)?.[1] ?? '', arguments: block };
  }
}

export function callsIn({ toolCalls, text }: Reply): ToolCall[] {
  if (toolCalls?.length) return toolCalls;
  return [...withoutReasoning(text ?? '').matchAll(BLOCK)].map(([, block = '']) => ({
    id: '',
    ...(fromTags(block) ?? fromJson(block)),
  }));
}

/** What may be graded. Words that only go with a tool call are no answer, and neither is an empty tag. */
export function spokenIn(reply: Reply): string {
  const text = withoutReasoning(reply.text ?? '')
    .replace(BLOCK, '')
    .trim();
  const tags = [...text.matchAll(/<answer>(.*?)(?:<\/answer>|(?=<answer>)|$)/gis)];
  const answers = tags.length ? tags.some(([, inside]) => inside?.trim()) : callsIn(reply).length === 0;
  return answers ? text : '';
}
