export type ErrorKind = 'input' | 'not-found' | 'config' | 'media' | 'model' | 'busy' | 'cancelled' | 'internal';

/** Names a failure that code acts on. Code never reads a message, whose words may change. */
export type ErrorCode =
  | 'invalid-input'
  | 'media-missing'
  /** An imported file has no entry for an item, as its video was missing. */
  | 'not-asked'
  /** A benchmark file was imported whose questions are not where it says. */
  | 'needs-table'
  /** The user has not agreed to a download yet. */
  | 'needs-download'
  /** A data set on the hub whose terms must be accepted. */
  | 'gated'
  /** A model that runs on this computer lacks its weights or its Python environment. */
  | 'needs-setup'
  | 'calls-failing'
  | 'budget-reached'
  | 'cost-unknown';

/** A question that the app asks in place of showing an error. The call is made again with the answer's `input` added. */
export interface Confirmation {
  title: string;
  text: string;
  answers: { label: string; input: Record<string, boolean | string> }[];
}

/** An error as it crosses a process boundary. */
export interface ErrorData {
  kind: ErrorKind;
  message: string;
  code?: ErrorCode;
  confirmation?: Confirmation;
  /** The path of a file that cannot be read until its encoding is named. */
  undecoded?: string;
  /** With `needs-setup`: the model's name. */
  model?: string;
}

/** What the app shows of an error or a finding. */
export type Problem = Pick<ErrorData, 'message' | 'undecoded'>;

/** A failure whose message names the file or setting at fault, and the fix. */
export class AppError extends Error {
  code?: ErrorCode;
  undecoded?: string;
  model?: string;

  constructor(
    readonly kind: ErrorKind,
    message: string,
    readonly confirmation?: Confirmation,
  ) {
    super(message);
  }

  coded(code: ErrorCode | undefined): this {
    this.code = code;
    return this;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toErrorData(error: unknown): ErrorData {
  if (!(error instanceof AppError)) return { kind: 'internal', message: messageOf(error) };
  const { kind, message, code, confirmation, undecoded, model } = error;
  return {
    kind,
    message,
    ...(code && { code }),
    ...(confirmation && { confirmation }),
    ...(undecoded && { undecoded }),
    ...(model && { model }),
  };
}

export const errorFrom = ({ message, undecoded }: Problem, kind: ErrorKind = 'input'): AppError =>
  Object.assign(new AppError(kind, message), { undecoded });

export type Result<T> = { ok: true; value: T } | { ok: false; error: ErrorData };

export async function toResult<T>(work: () => T | Promise<T>): Promise<Result<T>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, error: toErrorData(error) };
  }
}

export function fromResult<T>(result: Result<T>): T {
  if (result.ok) return result.value;
  const { kind, code, confirmation, model } = result.error;
  throw Object.assign(errorFrom(result.error, kind), { code, confirmation, model });
}

/** For a run that met damage, in place of any word that its results are saved. */
export const DAMAGED_RUN =
  'Results since the last backup may be lost. The paid replies that could be rescued are kept outside the database, and are reused after a restore.';
