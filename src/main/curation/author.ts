import { userInfo } from 'node:os';
import type { Author } from '../../shared/curation/review';

function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no entry in the password file.
    return 'unnamed';
  }
}

/** With no name, the system's user. */
export const personNamed = (name?: string): Author => ({ kind: 'person', name: name?.trim() || accountName() });
