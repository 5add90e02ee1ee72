// Keeps keys encrypted by the system's keychain, in a file of their own.
import { existsSync, readFileSync } from 'node:fs';
import { safeStorage } from 'electron';
import { writeWhole } from '../../formats/write';
import type { KeyVault } from '../../models/keys';

const NO_KEYRING =
  'This system has no keyring, so a key cannot be kept safely. A typed key lasts until FrameJudge quits; an environment variable lasts longer.';

/** Electron 42 brought the asynchronous methods, and deprecates the others in their favour. */
const hasAsync = (): boolean => typeof safeStorage.encryptStringAsync === 'function';

async function isSafe(): Promise<boolean> {
  // With no keyring, Linux would "encrypt" with a fixed password.
  if (process.platform === 'linux' && ['basic_text', 'unknown'].includes(safeStorage.getSelectedStorageBackend()))
    return false;
  return hasAsync() ? safeStorage.isAsyncEncryptionAvailable() : safeStorage.isEncryptionAvailable();
}

export function keychainVault(file: string): KeyVault {
  const load = (): Map<string, string> => {
    try {
      return new Map(existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : []);
    } catch {
      return new Map();
    }
  };
  return {
    obstacle: async () => ((await isSafe()) ? null : NO_KEYRING),
    async read(id) {
      const sealed = load().get(id);
      if (sealed === undefined || !(await isSafe())) return null;
      const bytes = Buffer.from(sealed, 'base64');
      try {
        return hasAsync() ? (await safeStorage.decryptStringAsync(bytes)).result : safeStorage.decryptString(bytes);
      } catch {
        // Sealed on another machine or by another user: the key has to be typed again.
        return null;
      }
    },
    async write(id, key) {
      const sealed =
        key === null ? null : hasAsync() ? await safeStorage.encryptStringAsync(key) : safeStorage.encryptString(key);
      const keys = load();
      if (sealed) keys.set(id, sealed.toString('base64'));
      else if (!keys.delete(id)) return;
      writeWhole(file, JSON.stringify([...keys]), { mode: 0o600, flush: true });
    },
  };
}
