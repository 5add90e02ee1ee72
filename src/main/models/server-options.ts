import type { PresetName } from '../../shared/models-presets';
import type { Secrets } from './secrets';
import type { Uploads } from './uploads';

export interface ServerOptions {
  /** Says where the settings are, for messages: `"mine" in /path/models.yaml`. */
  location: string;
  server: string;
  model: string;
  key: string | undefined;
  /** In the names of OpenAI's API, which the other providers translate. */
  parameters: Record<string, unknown>;
  timeoutSeconds: number;
  preset?: PresetName;
  apiVersion?: string;
  /** Set where videos go as clips. */
  clips?: { fps?: number };
  promptCache?: boolean;
  /** OpenAI's `detail` for each picture. */
  imageDetail?: 'auto' | 'low' | 'high' | 'original';
  /** Boxes are in pixels, so a picture must be refused rather than shrunk. */
  exactPixels?: boolean;
  uploads?: Uploads;
  /** It is asked which models it has, so `model` plays no part. */
  listing?: boolean;
  /** Taken out of what a server says before that is shortened, which could leave part of one. */
  secrets?: Secrets;
}
