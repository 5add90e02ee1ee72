import type { Input } from '../../../shared/api';
import type { BenchmarkRow } from '../../../shared/downloads-api';
import { count, fileSize } from '../../../shared/text';
import { call, confirm } from '../../api/transport';
import { toastFaults } from '../../ui/faults';
import { toast } from '../../ui/toasts';

/** Question files of up to this size are fetched on the click that needs them. */
export const SMALL_QUESTIONS = 20e6;

/** Gives the name of its dataset or arena. */
export async function questionsOf({ id, dataset }: BenchmarkRow): Promise<string> {
  return dataset ?? (await call('downloads.questions', { benchmark: id, upTo: SMALL_QUESTIONS })).dataset;
}

/** The core says the size, and asks, first. */
export async function downloadMedia(input: Input<'downloads.media'>): Promise<void> {
  const { files, bytes, warnings, missing } = await call('downloads.media', input);
  if (files) toast(`Downloaded ${count(files, 'file')} (${fileSize(bytes)}).`);
  else if (!missing) toast('All its media are here already.');
  toastFaults(warnings);
}

export async function freeSpace({ id, title, bytes }: BenchmarkRow): Promise<void> {
  const agreed = await confirm({
    title: `Free ${fileSize(bytes)}?`,
    text: `The downloaded files of ${title} are deleted. Its questions, runs and scores stay, and a new run downloads what it needs again.`,
    answers: [{ label: 'Delete the files', input: {} }],
  });
  if (agreed) toast(`Freed ${fileSize((await call('downloads.free', { id })).bytes)}.`);
}
