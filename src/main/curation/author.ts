import { userInfo } from 'node:os';
import type { Author } from '../../shared/curation/review';
import { AppError } from '../../shared/errors';

function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no entry in the password file.
    return 'unnamed';
  }
}

/** With no name, the system's user. An empty one is a name that has yet to be given, and signs nothing. */
export function personNamed(name = accountName()): Author {
  if (name.trim() === '') throw new AppError('input', 'Give your name, which your work is saved under.');
  return { kind: 'person', name: name.trim() };
}
