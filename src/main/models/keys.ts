import { AppError } from '../../shared/errors';

/** A host's way to keep keys between launches. */
export interface KeyVault {
  /** Why nothing can be kept here; null if it can. */
  obstacle(): Promise<string | null>;
  read(id: string): Promise<string | null>;
  write(id: string, key: string | null): Promise<void>;
}

export const NO_VAULT: KeyVault = {
  obstacle: async () =>
    'Only the desktop app can keep a key. Here it lasts until FrameJudge quits; an environment variable lasts longer.',
  read: async () => null,
  write: async () => undefined,
};

/** Keys typed into the app: in memory, and in the host's vault if the user asks. */
export class Keys {
  private readonly typed = new Map<string, string>();

  constructor(readonly vault: KeyVault) {}

  async find(id: string): Promise<{ key: string; source: 'typed' | 'kept' } | undefined> {
    const typed = this.typed.get(id);
    if (typed) return { key: typed, source: 'typed' };
    const kept = await this.vault.read(id);
    return kept ? { key: kept, source: 'kept' } : undefined;
  }

  async set(id: string, key: string | null, keep: boolean): Promise<void> {
    const obstacle = keep && key ? await this.vault.obstacle() : null;
    if (obstacle) throw new AppError('config', obstacle);
    await this.vault.write(id, keep ? key : null);
    if (key && !keep) this.typed.set(id, key);
    else this.typed.delete(id);
  }
}
