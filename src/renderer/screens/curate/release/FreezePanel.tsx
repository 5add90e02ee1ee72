import { Lock } from 'lucide-react';
import { useState } from 'react';
import { ruleTitle } from '../../../../shared/curation/findings';
import type { DataCard } from '../../../../shared/curation/release-api';
import { toResult } from '../../../../shared/errors';
import { count } from '../../../../shared/text';
import { call } from '../../../api/transport';
import { href, setParams } from '../../../app/route';
import { Button } from '../../../ui/Button';
import { useDraft } from '../../../ui/drafts';
import { Fold } from '../../../ui/Fold';
import { LinesField } from '../../../ui/Form';
import { NumberField, TextField } from '../../../ui/fields';
import { Notice } from '../../../ui/states';
import { toast } from '../../../ui/toasts';

/** The last name with its last number raised by one. */
function nextName(cards: DataCard[]): string {
  const last = cards[0]?.version ?? 'v0';
  return /\d/.test(last) ? last.replace(/\d+(?=\D*$)/, (number) => String(Number(number) + 1)) : `${last}-2`;
}

/** Only what has been typed, so that the rest follows the last version. */
interface Typed {
  version?: string;
  licence?: string;
  notes?: string;
  hide?: number | null;
  seed?: number | null;
  /** By the rule that each waives. */
  reasons?: Record<string, string>;
}

export function FreezePanel({ card, cards }: { card: DataCard; cards: DataCard[] }) {
  const { dataset, errors, review } = card;
  const [typed, setTyped, discard] = useDraft<Typed>('freeze', {}, dataset);
  const { version = nextName(cards), licence = card.licence ?? '', notes = '', reasons = {} } = typed;
  const before = cards[0]?.hidden;
  const { hide = before?.share || null, seed = before?.seed || null } = typed;
  const split = { hide: hide ?? 0, seed: hide ? (seed ?? 0) : undefined };
  const change = (changes: Typed) => setTyped((now) => ({ ...now, ...changes }));
  // Not a Form, in which Enter in any field would freeze a version for good.
  const [refusal, setRefusal] = useState<string>();
  const waivers = errors.map(({ rule }) => ({ rule, reason: reasons[rule]?.trim() ?? '' }));
  const undecided = card.items - review.accepted;
  const freeze = async () => {
    setRefusal(undefined);
    const result = await toResult(() =>
      call('release.freeze', { dataset, version, licence, notes, waivers, ...split }),
    );
    if (!result.ok) return setRefusal(result.error.message);
    const frozen = result.value;
    discard();
    toast(`Froze ${frozen.version}, with ${count(frozen.items, 'item')}.`);
    setParams({ version: String(frozen.version), view: undefined });
  };
  const faults = errors.reduce((sum, error) => sum + error.count, 0);
  return (
    <section className="stack" aria-label="Freeze a version">
      <h2>Freeze a version</h2>
      <div className="fields">
        <TextField label="Version name" value={version} onChange={(text) => change({ version: text })} />
        <TextField
          label="Licence"
          placeholder="Not stated"
          value={licence}
          onChange={(text) => change({ licence: text })}
        />
      </div>
      <LinesField label="Notes for the data card" value={notes} onChange={(text) => change({ notes: text })} />
      <Fold title="Hidden test split" values={[hide]}>
        <div className="fields">
          <NumberField
            label="Videos to hide (%)"
            min={0}
            max={100}
            placeholder="None"
            value={hide}
            onChange={(value) => change({ hide: value })}
          />
          <NumberField
            label="Seed"
            min={0}
            placeholder="0"
            disabled={!hide}
            value={seed}
            onChange={(value) => change({ seed: value })}
          />
        </div>
        <small>Exports withhold their keys. A video that a version has hidden, or made public, stays so.</small>
      </Fold>
      {faults > 0 && (
        <Notice tone="error">
          <a href={href('curate', dataset, { tab: 'validate' })}>{count(faults, 'error')}</a> must be corrected first,
          or waived with a reason that the data card will show.
        </Notice>
      )}
      {errors.map(({ rule, count: found, example }) => (
        <TextField
          key={rule}
          label={`${ruleTitle(rule)} (${found.toLocaleString('en-US')})`}
          title={example}
          placeholder="The reason to waive it"
          value={reasons[rule] ?? ''}
          onChange={(reason) => change({ reasons: { ...reasons, [rule]: reason } })}
        />
      ))}
      {faults === 0 && card.items > 0 && <Notice tone="good">Validation found no error.</Notice>}
      {card.items === 0 && <Notice tone="info">There is no item to release: every one is rejected or gone.</Notice>}
      {undecided > 0 && (
        <Notice tone="warning">
          It would include {count(undecided, 'item')} not yet accepted in{' '}
          <a href={href('curate', dataset, { tab: 'review' })}>review</a>.
        </Notice>
      )}
      <small>A version cannot be changed, renamed or removed.</small>
      <Button
        look="primary"
        icon={Lock}
        disabled={card.items === 0 || version.trim() === '' || waivers.some(({ reason }) => reason === '')}
        onClick={freeze}
      >
        Freeze
      </Button>
      {refusal && <Notice tone="error">{refusal}</Notice>}
    </section>
  );
}
