// What the main process and the core's utility process may ask of each other.
import type { ApiEvent } from '../../../shared/api';
import type { MediaBody } from '../../api/media-files';
import type { KeyVault } from '../../models/keys';

export interface CoreSide {
  handle(method: string, input: unknown): Promise<unknown>;
  media(pathname: string): Promise<MediaBody>;
  close(): Promise<void>;
}

export interface MainSide extends KeyVault {
  event(event: ApiEvent): Promise<void>;
  /** By the system's proxy settings, a script among them. */
  resolveProxy(url: string): Promise<string>;
}
