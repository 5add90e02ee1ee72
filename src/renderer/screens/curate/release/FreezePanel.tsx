import { Lock } from 'lucide-react';
import { useState } from 'react';
import { ruleTitle } from '../../../../shared/curation/findings';
import type { DataCard } from '../../../../shared/curation/release-api';
import { count } from '../../../../shared/text';
import { call } from '../../../api/transport';
import { href, setParams } from '../../../app/route';
import { Button } from '../../../ui/Button';
import { LinesField } from '../../../ui/Form';
import { TextField } from '../../../ui/fields';
import { Notice } from '../../../ui/states';
import { toast } from '../../../ui/toasts';
import { useMediaWork } from './useMediaWork';

/** The last name with its last number raised by one. */
function nextName(cards: DataCard[]): string {
  const last = cards[0]?.version ?? 'v0';
  return /\d/.test(last) ? last.replace(/\d+(?=\D*$)/, (number) => String(Number(number) + 1)) : `${last}-2`;
}

export function FreezePanel({ card, cards }: { card: DataCard; cards: DataCard[] }) {
  const { dataset, errors, review } = card;
  const [version, setVersion] = useState(nextName(cards));
  const [licence, setLicence] = useState(card.licence ?? '');
  const [notes, setNotes] = useState('');
  const [reasons, setReasons] = useState<Record<string, string>>({});
  const { track, progress } = useMediaWork();
  const waivers = errors.map(({ rule }) => ({ rule, reason: reasons[rule]?.trim() ?? '' }));
  const undecided = card.items - review.accepted;
  const freeze = async () => {
    const frozen = await track(call('release.freeze', { dataset, version, licence, notes, waivers }));
    toast(`Froze ${frozen.version}, with ${count(frozen.items, 'item')}.`);
    setParams({ version: String(frozen.version), view: undefined });
  };
  const faults = errors.reduce((sum, error) => sum + error.count, 0);
  return (
    <section className="stack" aria-label="Freeze a version">
      <h2>Freeze a version</h2>
      <div className="fields">
        <TextField label="Version name" value={version} onChange={setVersion} />
        <TextField label="Licence" placeholder="Not stated" value={licence} onChange={setLicence} />
      </div>
      <LinesField label="Notes for the data card" value={notes} onChange={setNotes} />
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
          onChange={(reason) => setReasons({ ...reasons, [rule]: reason })}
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
      {progress}
    </section>
  );
}
