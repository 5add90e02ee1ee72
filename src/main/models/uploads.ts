// Files that a provider already holds, so that each is sent once.
import { Memo } from '../formats/memo';
import { CallError } from './model';

/** Anthropic is asked to keep a file this long. Gemini keeps one for two days. */
export const UPLOAD_LIFE_SECONDS = 86_400;
const REMEMBERED = 20_000;

export class Uploads {
  private known = new Memo<string, { at: number; id: Promise<string>; failed: boolean }>(REMEMBERED);

  /** The provider's id for this content. Calls that want it at the same time share one upload. */
  async idOf(content: string, signal: AbortSignal, upload: () => Promise<string>): Promise<string> {
    const isFresh = ({ at, failed }: { at: number; failed: boolean }) =>
      !failed && Date.now() - at < (UPLOAD_LIFE_SECONDS * 1000) / 2;
    const entry = this.known.get(content, () => ({ at: Date.now(), id: upload(), failed: false }), isFresh);
    try {
      return await entry.id;
    } catch (error) {
      entry.failed = true;
      signal.throwIfAborted();
      // The upload was another run's, and that run was cancelled.
      throw error instanceof CallError ? error : new CallError('transient', 'An upload was cut short.');
    }
  }

  forget(): void {
    this.known = new Memo(REMEMBERED);
  }
}
