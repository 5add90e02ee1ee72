import type { z } from 'zod';
import { withoutReasoning } from '../../shared/reading/clean';
import { parsePythonLiteral } from '../formats/python-literal';

/** The JSON object in a reply, whatever prose, fences or reasoning surround it. */
export function readJsonReply<T>(reply: string, shape: z.ZodType<T>): T | undefined {
  const text = withoutReasoning(reply);
  const fenced = [...text.matchAll(/```\w*\n(.*?)```/gs)].map(([, inside]) => inside as string).reverse();
  return [...fenced, text]
    .map((part) => shape.safeParse(parsePythonLiteral(part.slice(part.indexOf('{'), part.lastIndexOf('}') + 1))))
    .find(({ success }) => success)?.data;
}
