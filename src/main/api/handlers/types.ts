import type { Call, Method, Outputs, ParsedInput } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import type { Services } from '../../eval/services';
import type { Tasks } from '../tasks';

/** The workspace's folder, for what must work even when the workspace cannot be opened. */
export interface Home {
  folder: string;
  tasks: Tasks;
  /** For a method that is made of others. */
  call: Call;
  /** Closes the workspace, and holds every other call until `work` is done. */
  whileClosed(work: () => Promise<void>): Promise<void>;
}

/** What `open` throws for a workspace of an earlier format, or one that has moved. A handler lets it pass, and is called again after the upgrade. */
export class UpgradeDue extends AppError {
  constructor() {
    super('busy', 'The workspace needs an upgrade. Try again.');
  }
}

/** `open` gives the workspace, making it on first use; a handler that never calls it needs none. */
export type Handler<M extends Method> = (
  input: ParsedInput<M>,
  open: () => Services,
  home: Home,
) => Answer<Outputs[M]> | Promise<Answer<Outputs[M]>>;

// biome-ignore lint/suspicious/noConfusingVoidType: a handler with nothing to say may simply return what it called.
type Answer<T> = [T] extends [null] ? void : T;

export type Handlers<Prefix extends string = ''> = { [M in Extract<Method, `${Prefix}${string}`>]: Handler<M> };
