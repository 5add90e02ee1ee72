// Tells new weights behind a model's unchanged settings from the old ones, and a moved server from another model.
import { isDeepStrictEqual } from 'node:util';
import type { ModelIdentity } from '../../shared/runs';
import { hashOf } from '../formats/hash';
import type { Facts, ModelRevisionStore } from '../store/model-revisions';

/** A fact that two addresses share once the user has said that they serve the same model. */
const CONFIRMED = 'confirmed';

const keyOf = (name: string, identity: ModelIdentity): string => hashOf([name, { ...identity, revision: undefined }]);
const sharedFacts = (a: Facts, b: Facts): string[] => Object.keys(a).filter((fact) => Object.hasOwn(b, fact));
const agree = (a: Facts, b: Facts): boolean => sharedFacts(a, b).every((fact) => a[fact] === b[fact]);

/** Undefined where they have no fact in common. */
export const areSameWeights = (a: Facts, b: Facts): boolean | undefined =>
  sharedFacts(a, b).length ? agree(a, b) : undefined;

export class Revisions {
  constructor(private readonly store: ModelRevisionStore) {}

  /** The first weights add nothing to an identity, so a model that never changes keeps its request keys. */
  current(name: string, identity: ModelIdentity): ModelIdentity {
    const revision = this.store.of(keyOf(name, identity))[0]?.revision;
    return revision ? { ...identity, revision } : identity;
  }

  /** The names of all facts that any revision has. */
  factNames(name: string, identity: ModelIdentity): string[] {
    return [...new Set(this.store.of(keyOf(name, identity)).flatMap(({ facts }) => Object.keys(facts)))];
  }

  /** Makes the revision that agrees with `seen` the one in use, or else a new one. */
  observe(name: string, identity: ModelIdentity, seen: Facts): void {
    if (Object.keys(seen).length === 0) return;
    const key = keyOf(name, identity);
    const known = this.store.of(key);
    const match = known.find(({ facts }) => agree(facts, seen));
    const revision = match?.revision ?? (known.length ? hashOf(seen).slice(0, 12) : '');
    const next = { revision, facts: { ...match?.facts, ...seen } };
    if (!isDeepStrictEqual(next, known[0])) this.store.save(key, next);
  }

  factsOf(name: string, identity: ModelIdentity): Facts {
    return (
      this.store.of(keyOf(name, identity)).find(({ revision }) => revision === (identity.revision ?? ''))?.facts ?? {}
    );
  }

  /** Adds facts to one revision. False, with nothing added, if they contradict it. */
  add(name: string, identity: ModelIdentity, more: Facts): boolean {
    const facts = this.factsOf(name, identity);
    if (!agree(facts, more)) return false;
    if (sharedFacts(more, facts).length < Object.keys(more).length)
      this.store.setFacts(keyOf(name, identity), { revision: identity.revision ?? '', facts: { ...facts, ...more } });
    return true;
  }

  /** Whether two addresses serve the same weights. Undefined where neither the servers nor the user have said. */
  areSame(name: string, a: ModelIdentity, b: ModelIdentity): boolean | undefined {
    return areSameWeights(this.factsOf(name, a), this.factsOf(name, b));
  }

  confirmSame(name: string, a: ModelIdentity, b: ModelIdentity): void {
    const confirmed = this.factsOf(name, a)[CONFIRMED] ?? hashOf([a, b]);
    for (const identity of [a, b]) this.add(name, identity, { [CONFIRMED]: confirmed });
  }
}
