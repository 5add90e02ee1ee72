// Puts a schema's complaint about an input into a plain sentence.
import type { z } from 'zod';
import { AppError } from '../../shared/errors';

const NAMES: Record<string, string> = {
  maxSide: 'the longest side',
  frames: 'the number of frames',
  concurrency: 'the number of calls at once',
  limit: 'the item limit',
  out: 'the place to write to',
  server: 'the server address',
};
const TYPES: Record<string, string> = {
  int: 'a whole number',
  number: 'a number',
  string: 'text',
  boolean: 'true or false',
  array: 'a list',
};

function complaint(issue: z.core.$ZodIssue): string {
  const limit = (bound: number | bigint) => bound.toLocaleString('en-US');
  switch (issue.code) {
    case 'too_small':
      if (issue.origin === 'string' || issue.origin === 'array')
        return issue.minimum === 1
          ? 'must not be empty'
          : `needs at least ${limit(issue.minimum)} ${issue.origin === 'array' ? 'entries' : 'characters'}`;
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${limit(issue.minimum)}`;
    case 'too_big':
      if (issue.origin === 'string' || issue.origin === 'array')
        return `can have at most ${limit(issue.maximum)} ${issue.origin === 'array' ? 'entries' : 'characters'}`;
      return `must be ${issue.inclusive ? 'at most' : 'less than'} ${limit(issue.maximum)}`;
    case 'invalid_type':
      return `must be ${TYPES[issue.expected] ?? 'given'}`;
    case 'invalid_value':
      return `must be one of: ${issue.values.join(', ')}`;
    default:
      return 'is not valid';
  }
}

export function invalidInput({ issues: [issue] }: z.ZodError): AppError {
  const field = issue?.path.findLast((part) => typeof part === 'string') ?? 'input';
  const name = NAMES[field] ?? `the ${field.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)}`;
  // A schema's own sentence is already for the user.
  const sentence = issue?.message.endsWith('.')
    ? issue.message
    : `T${name.slice(1)} ${issue ? complaint(issue) : 'is not valid'}.`;
  return new AppError('input', sentence).coded('invalid-input');
}
