// A request as chat-completion messages.
import type OpenAI from 'openai';
import type { CallContext, ModelRequest, Part, Piece } from './model';

type Message = OpenAI.ChatCompletionMessageParam;

function userMessage(pieces: Piece[]): Message {
  // Servers for text-only models often take nothing but a string.
  if (pieces.every((piece) => typeof piece === 'string')) return { role: 'user', content: pieces.join('\n') };
  const content = pieces.map((piece): OpenAI.ChatCompletionContentPart => {
    if (typeof piece === 'string') return { type: 'text', text: piece };
    const url = piece instanceof URL ? piece.href : `data:image/jpeg;base64,${piece.toString('base64')}`;
    return { type: 'image_url', image_url: { url } };
  });
  return { role: 'user', content };
}

export function messagesOf({ parts, turns = [] }: ModelRequest, context: CallContext): Message[] {
  const pieces = (own: Part[]) =>
    own.flatMap((part) => (part.type === 'text' ? part.text : context.content(part.media)));
  const later = turns.flatMap(({ reply, results, parts: said }): Message[] => {
    const calls = reply.toolCalls?.map(({ id, ...call }) => ({ id, type: 'function' as const, function: call }));
    const returned = results.map(({ call, parts: own }) => ({ call, pieces: pieces(own) }));
    // A tool message holds text only, so the tools' pictures follow in a user message.
    const after = [
      ...returned.flatMap((own) => own.pieces.filter((piece) => typeof piece !== 'string')),
      ...pieces(said),
    ];
    return [
      { role: 'assistant', content: reply.text || null, tool_calls: calls },
      ...returned.map(
        (own): Message => ({
          role: 'tool',
          tool_call_id: own.call.id,
          content: own.pieces.filter((piece) => typeof piece === 'string').join('\n'),
        }),
      ),
      ...(after.length ? [userMessage(after)] : []),
    ];
  });
  return [userMessage(pieces(parts)), ...later];
}
