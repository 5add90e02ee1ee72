import type { Reply } from '../../shared/calls';

const SMALLEST_CONTEXT = 2048;

/** Some servers cut a prompt to fit their context and say nothing. The sign is a token count on a power of two. */
export function replyWarnings(reply: Reply, pictures: number): string[] {
  const tokens = reply.usage?.input ?? 0;
  const onLimit =
    tokens >= SMALLEST_CONTEXT && pictures > 0 && !reply.contextLength && Number.isInteger(Math.log2(tokens));
  const warnings = reply.warning ? [reply.warning] : [];
  if (onLimit) {
    warnings.push(
      `The server counted exactly ${tokens.toLocaleString('en-US')} prompt tokens, so the input was probably cut to fit its context. Raise the server's context length, or send fewer or smaller frames.`,
    );
  }
  if (reply.finishReason === 'length')
    warnings.push("The reply was cut off at the token limit. Raise the model's max_tokens.");
  return warnings;
}
