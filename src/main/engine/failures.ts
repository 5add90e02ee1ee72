import { AppError } from '../../shared/errors';
import type { SavedCall } from '../store/calls';

/** Failures in a row that stop a run: before a model's first reply, and after it. */
const FROM_THE_START = 5;
const LATER = 20;

/** Stops a run whose every call fails, by what happens and not by what the errors say. */
export class FailureWatch {
  private readonly inARow = new Map<string, number>();

  constructor(private readonly hasReplied: (model: string) => boolean) {}

  /** A call that had failed before says nothing new: a retry of bad items must reach the end. */
  note({ model, reply, error, attempts }: SavedCall, failedBefore: boolean): void {
    if (attempts === 0 || (!reply && failedBefore)) return;
    const failures = reply ? 0 : (this.inARow.get(model) ?? 0) + 1;
    this.inARow.set(model, failures);
    if (failures >= LATER || (failures >= FROM_THE_START && !this.hasReplied(model)))
      throw new AppError(
        'model',
        `${failures} calls in a row to "${model}" failed. Correct the cause, then resume. The last said: ${error}`,
      ).coded('calls-failing');
  }
}
