// An item's saved conversation with the tested model.
import type { Reply } from '../../shared/calls';
import type { Item } from '../../shared/items';
import type { SearchScore, Trace } from '../../shared/search';
import { toolUse } from '../../shared/search';
import type { CallStore, SavedCall } from '../store/calls';
import type { Run } from '../store/runs';
import type { Benchmark } from './benchmark';
import { jobOf, turnStep } from './steps';

export const repliesOf = (turns: SavedCall[]): Reply[] => turns.flatMap((call) => call.reply ?? []);

export function isOver({ solver }: Benchmark, run: Run, item: Item, turns: SavedCall[]): boolean {
  const last = turns.at(-1);
  return last !== undefined && (!last.reply || run.imported || !solver.continues(repliesOf(turns), run.settings, item));
}

/** The calls that stand, in order. More may have to follow them. */
export function savedTurns(calls: CallStore, benchmark: Benchmark, run: Run, item: Item): SavedCall[] {
  const turns: SavedCall[] = [];
  while (!isOver(benchmark, run, item, turns)) {
    const { name, inputHash } = turnStep(item, turns);
    const call = calls.current(run.id, jobOf(item, run), name, inputHash);
    if (!call) break;
    turns.push(call);
  }
  return turns;
}

/** The last call, with the reply that is scored. */
export function answerIn({ solver }: Benchmark, run: Run, item: Item, turns: SavedCall[]): SavedCall | undefined {
  const last = turns.at(-1);
  const text = last?.reply && !run.imported ? solver.joinReplies?.(item, repliesOf(turns)) : undefined;
  return last && text !== undefined ? { ...last, reply: { ...last.reply, text } } : last;
}

export function searchScore(item: Item, run: Run, turns: SavedCall[], trace: Trace): SearchScore {
  const steps = trace.turns.flatMap((turn) => turn.steps);
  const tokens = (side: 'input' | 'output') =>
    repliesOf(turns).reduce((sum, { usage }) => sum + (usage?.[side] ?? 0), 0);
  return {
    calls: trace.turns.length,
    ...toolUse(steps),
    found: item.evidence?.box && run.settings.search?.tools ? steps.some((step) => step.found) : null,
    input: tokens('input'),
    output: tokens('output'),
  };
}
