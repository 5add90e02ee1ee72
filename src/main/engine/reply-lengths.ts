// How long a model's replies are likely to be, reasoning included, from the calls that it has answered in this workspace.
import { count } from '../../shared/text';
import { hashOf } from '../formats/hash';
import { withDigests } from '../models/secrets';
import type { Run } from '../store/runs';
import type { WorkspaceServices } from '../workspace/services';

const SAMPLE = { least: 3, most: 200 };
/** Tokens of hidden reasoning in a reply, where nothing is known of a model that reasons. */
const REASONING = { usual: 500, high: 4000 };
/** No sample is taken to tell a mean more closely than this share of it. */
const LEAST_MARGIN = 0.15;

export interface ReplyLengths {
  /** The mean length over many calls, for those whose visible reply is `assumed` to be so many tokens. */
  of(assumed: number): { low: number; usual: number; high: number };
  /** What that rests on, as a sentence. */
  basis: string;
}

const meanOf = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Of this model at these settings, since the reasoning effort changes everything. Newest first. */
function storedLengths({ store, models }: WorkspaceServices, name: string, runs: Run[], roles: boolean[]): number[] {
  const identity = hashOf(withDigests(models.identity(name)));
  const lengths: number[] = [];
  for (const run of runs)
    for (const asJudge of roles) {
      const [used, recorded] = asJudge ? [run.judge?.name, run.judge?.model] : [run.model, run.settings.model];
      if (lengths.length < SAMPLE.most && used === name && recorded && hashOf(withDigests(recorded)) === identity)
        lengths.push(...store.calls.outputTokens(run.id, name, asJudge, SAMPLE.most - lengths.length));
    }
  return lengths;
}

/** `isAlike` picks the runs in which the model did the same work, `asJudge` of an evaluation or else as the run's own model. */
export function replyLengths(
  services: WorkspaceServices,
  name: string,
  isAlike: (run: Run) => boolean,
  asJudge = false,
): ReplyLengths {
  const runs = (['evaluation', 'arena', 'making'] as const).flatMap((kind) =>
    services.store.runs.list(undefined, kind),
  );
  const alike = storedLengths(services, name, runs.filter(isAlike), [asJudge]);
  if (alike.length >= SAMPLE.least) {
    const usual = meanOf(alike);
    const spread = Math.sqrt(meanOf(alike.map((length) => (length - usual) ** 2)) / (alike.length - 1));
    const margin = Math.max(LEAST_MARGIN * usual, 3 * spread);
    return {
      of: () => ({ low: Math.max(usual / 4, usual - margin), usual, high: usual + margin }),
      basis: `"${name}" wrote ${count(Math.round(usual), 'token')} a reply in ${count(alike.length, 'stored call')} like these.`,
    };
  }
  const others = storedLengths(services, name, runs, [false, true]);
  if (others.length >= SAMPLE.least) {
    const mean = meanOf(others);
    return {
      of: (assumed) => ({
        low: Math.min(assumed, mean) / 2,
        usual: Math.max(assumed, mean),
        high: 2 * (assumed + mean),
      }),
      basis: `"${name}" wrote ${count(Math.round(mean), 'token')} a reply in ${count(others.length, 'stored call')} of other work.`,
    };
  }
  if (services.models.capabilities(name).reasons)
    return {
      of: (assumed) => ({ low: assumed, usual: assumed + REASONING.usual, high: assumed + REASONING.high }),
      basis: `"${name}" has no stored calls, and is taken to reason for ${REASONING.usual} tokens a reply.`,
    };
  return {
    of: (assumed) => ({ low: assumed / 4, usual: assumed, high: 2 * assumed + REASONING.usual }),
    basis: `"${name}" has no stored calls, and is taken to reply with no hidden reasoning.`,
  };
}
