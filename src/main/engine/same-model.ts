// One run never mixes two models. It may go on when its local server has only moved to another port.
import { AppError } from '../../shared/errors';
import type { ModelIdentity } from '../../shared/runs';
import { hashOf } from '../formats/hash';
import type { ModelCatalog } from '../models/catalog';
import { isLoopback } from '../models/proxies';
import { areSameWeights } from '../models/revisions';
import { redactSecrets, withDigests } from '../models/secrets';
import type { Run } from '../store/runs';
import type { Store } from '../store/store';

const areEqual = (a: ModelIdentity, b: ModelIdentity): boolean => hashOf(withDigests(a)) === hashOf(withDigests(b));

const ORIGIN = /^\w+:\/\/[^/]+/;
const originOf = ({ server }: ModelIdentity): string => ORIGIN.exec(server ?? '')?.[0] ?? '';

/** `now` at the port and revision that a run recorded, which its request keys hold. */
export function asRecorded(now: ModelIdentity, recorded: ModelIdentity): ModelIdentity {
  if (originOf(now) === originOf(recorded)) return now;
  return { ...now, server: now.server?.replace(ORIGIN, () => originOf(recorded)), revision: recorded.revision };
}

/** Whether the two differ only in the port of one machine. */
export function hasMoved(recorded: ModelIdentity, now: ModelIdentity): boolean {
  const [before, after] = [originOf(recorded), originOf(now)];
  if (before === after || !URL.canParse(before) || !URL.canParse(after)) return false;
  const machine = (origin: string) => (isLoopback(origin) ? 'this' : new URL(origin).hostname);
  return machine(before) === machine(after) && areEqual(recorded, asRecorded(now, recorded));
}

/** What is left to tell one model from another where its address and this workspace's count of its weights do not. */
export function withoutAddress(identity: ModelIdentity): ModelIdentity {
  const { server: _, revision: __, ...rest } = withDigests(identity);
  return rest;
}

export interface Move {
  name: string;
  recorded: ModelIdentity;
  now: ModelIdentity;
}

/** By what the servers tell, or else by the user's word. Undefined with neither. */
export const isSameModel = ({ revisions }: ModelCatalog, { name, recorded, now }: Move, userSays?: boolean) =>
  revisions.areSame(name, asRecorded(now, recorded), now) ?? userSays;

/** Whether a merged run's shards had this model, which may have been at many addresses. Undefined where nothing tells. */
export function isMergedModel(models: ModelCatalog, run: Run, move: Move, userSays?: boolean): boolean | undefined {
  const shards = run.settings.origin?.merge?.models.filter(({ name }) => name === move.name) ?? [];
  const facts = models.revisions.factsOf(move.name, move.now);
  const told = shards.flatMap((shard) => areSameWeights(shard.facts, facts) ?? []);
  if (told.length) return told.includes(true) || userSays === true;
  return shards.some(({ server }) => server === withDigests(move.now).server) || isSameModel(models, move, userSays);
}

/** The identity under which a run goes on: the recorded one if the model has only moved. Asks where nothing tells. */
export function continuedIdentity(models: ModelCatalog, run: Run, move: Move, userSays?: boolean): ModelIdentity {
  const { name, recorded, now } = move;
  const isMerged = run.settings.origin?.merge && areEqual(withoutAddress(recorded), withoutAddress(now));
  if (!isMerged && !hasMoved(recorded, now)) return now;
  const isSame = isMerged ? isMergedModel(models, run, move, userSays) : isSameModel(models, move, userSays);
  if (isSame === undefined) {
    const text = `"${name}" was at ${recorded.server} for the run "${run.name}", and is now at ${now.server}. The server does not say whether it has the same weights.`;
    throw new AppError(
      'config',
      `${text} Give --same-model to keep its stored replies, or --no-same-model if it is another model.`,
      {
        title: 'Is it the same model?',
        text,
        answers: [
          { label: 'Another model', input: { sameModel: false } },
          { label: 'The same: keep its replies', input: { sameModel: true } },
        ],
      },
    );
  }
  if (isSame && userSays) models.revisions.confirmSame(name, asRecorded(now, recorded), now);
  if (isSame) return isMerged ? recorded : asRecorded(now, recorded);
  // The first weights that this workspace sees have no revision, though they are not those of the shards.
  return areEqual(recorded, now) ? { ...now, revision: hashOf(models.revisions.factsOf(name, now)).slice(0, 12) } : now;
}

/**
 * Refuses to go on with a model that has changed, unless the run never got a reply, say from a wrong address.
 * Returns whether it takes changed settings.
 */
export function takesChangedModel({ calls, batches }: Store, run: Run, now: ModelIdentity, otherwise: string): boolean {
  const recorded = run.settings.model;
  if (areEqual(redactSecrets(now), recorded)) return false;
  if (!calls.hasReplies(run.id) && batches.of(run.id).every(({ state }) => state === 'building')) return true;
  const hasOtherWeights = hasMoved(recorded, now) || areEqual({ ...now, revision: recorded.revision }, recorded);
  throw new AppError(
    'config',
    hasOtherWeights
      ? `The weights or the code behind "${run.model}" are not those that this run began with, and one run never mixes two. Put the earlier ones back, or ${otherwise}.`
      : `The settings of "${run.model}" have changed since this run began, and one run never mixes two. Change them back on the Models screen, or ${otherwise}.`,
  );
}
