// The person's work: kept in the browser as it is done, and saved as the file that goes back.
import { create } from 'zustand';
import { AppError } from '../../shared/errors';
import { joinSteps, type ReturnedFile, type Step } from '../../shared/packs/content';
import { download } from '../ui/download';
import { content } from './content';

interface Work {
  steps: Step[];
  /** What `stampOf` gave when the file was last saved. */
  saved: string;
  /** False where the browser stores nothing for a page on disk, or has no room. */
  isKept: boolean;
}

const keyOf = (part: string) => `framejudge/${content.uid}/${part}`;

export function recall<T>(part: string): T | undefined {
  try {
    return JSON.parse(localStorage.getItem(keyOf(part)) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

export function keep(part: string, value: unknown): void {
  try {
    localStorage.setItem(keyOf(part), JSON.stringify(value));
  } catch {
    useWork.setState({ isKept: false });
  }
}

const stampOf = (steps: Step[]) => `${steps.length} ${steps.filter(({ undone }) => undone).length}`;

export const useWork = create<Work>(() => ({
  steps: recall('steps') ?? [],
  saved: recall('saved') ?? stampOf([]),
  isKept: true,
}));
// Tries the storage before any work depends on it.
keep('saved', useWork.getState().saved);

export const isUnsaved = ({ steps, saved }: Work): boolean => stampOf(steps) !== saved;

/** With what another tab has done meanwhile. */
const allSteps = (): Step[] => joinSteps(recall<Step[]>('steps') ?? [], useWork.getState().steps);

function join(more: Step[]): void {
  const steps = joinSteps(allSteps(), more);
  useWork.setState({ steps });
  keep('steps', steps);
}

/** Those that stand, on entries that this pack has. An earlier pack's steps only go into the file. */
export const standingSteps = <S extends Step>(entries: { has(id: number): boolean }): S[] =>
  allSteps().filter((step) => !step.undone && entries.has(step.entry)) as S[];

/** Later than every step before it, even if the clock has been set back. */
export function addStep<S extends Step>(step: Omit<S, 'time'>): void {
  join([{ ...step, time: Math.max(Date.now(), (allSteps().at(-1)?.time ?? 0) + 1) } as S]);
}

export const undoStep = (step: Step): void => join([{ ...step, undone: true }]);

export function saveFile(): void {
  const steps = allSteps();
  const file: ReturnedFile = { framejudge_pack: content.uid, person: content.person, steps };
  download(`${content.kind === 'arena' ? 'votes' : 'review'}-${content.person}.json`, `${JSON.stringify(file)}\n`);
  useWork.setState({ steps, saved: stampOf(steps) });
  keep('saved', stampOf(steps));
}

/** Brings in a file that was saved in another browser, or before the folder was moved. */
export async function loadFile(file: File): Promise<void> {
  const read: Partial<ReturnedFile> | null = await new Response(file).json().catch(() => null);
  const isStep = (step?: Step) => typeof step?.uid === 'string' && typeof step.time === 'number';
  if (read?.framejudge_pack !== content.uid || !Array.isArray(read.steps) || !read.steps.every(isStep))
    throw new AppError('input', `${file.name} was not saved from this pack.`);
  join(read.steps);
}

addEventListener('beforeunload', (event) => {
  if (!useWork.getState().isKept && isUnsaved(useWork.getState())) event.preventDefault();
});
