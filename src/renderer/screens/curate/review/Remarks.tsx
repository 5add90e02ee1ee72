// What has been said about an item: the rules' findings, live as it is typed, and the reviewers' opinions.
import { useEffect, useState } from 'react';
import type { ItemReview } from '../../../../shared/curation/api';
import type { ItemEdit } from '../../../../shared/curation/edit';
import { FIXES, type Fix } from '../../../../shared/curation/findings';
import { clashText } from '../../../../shared/curation/merge-edit';
import { STATE_AFTER } from '../../../../shared/curation/review';
import { useApi } from '../../../api/queries';
import { setParams } from '../../../app/route';
import { Button } from '../../../ui/Button';
import { OutcomeMark } from '../../../ui/Outcome';
import { Notice } from '../../../ui/states';
import { announce, write } from '../actions';
import { StateMark } from '../StateMark';
import type { Editing } from './useItemEdit';

const TYPING_PAUSE_MS = 200;

export function LiveFindings({
  dataset,
  item,
  edit,
  rule,
  blind,
}: {
  dataset: string;
  item: string;
  edit: ItemEdit;
  rule?: string;
  blind: boolean;
}) {
  const typed = JSON.stringify(edit);
  const [settled, setSettled] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(setSettled, TYPING_PAUSE_MS, typed);
    return () => clearTimeout(timer);
  }, [typed]);
  const { data: faults = [] } = useApi(
    'curation.check',
    { dataset, item, edit: JSON.parse(settled), rule },
    { keep: true },
  );
  const repair = async (fix: Fix) => announce(dataset, await write('curation.fix', { dataset, fix, item }));
  return faults.map(({ item: owner, rule: broken, severity, message, fix, other }) => {
    const isOwn = owner === item;
    const related = isOwn ? other : owner;
    return (
      <Notice key={`${owner} ${broken} ${message}`} tone={severity}>
        {isOwn ? message : `${owner}: ${message}`}
        <span className="row remedies">
          {related && <Button onClick={() => setParams({ item: related })}>Show the other</Button>}
          {fix && isOwn && typed === '{}' && !(blind && fix === 'reject-duplicates') && (
            <Button onClick={() => repair(fix)}>{fix === 'reject-duplicates' ? 'Reject this one' : FIXES[fix]}</Button>
          )}
        </span>
      </Notice>
    );
  });
}

/** Why what is typed has not been saved. */
export function Unsaved({ draft: { clashes, error, overrule, revert } }: { draft: Editing }) {
  if (clashes.length === 0) return error && <Notice tone="error">{error}</Notice>;
  return (
    <Notice tone="warning">
      {clashes.map(clashText).join(' ')} Your version, below, is not saved.
      <span className="row remedies">
        <Button onClick={overrule}>Keep mine</Button>
        <Button onClick={revert}>Discard mine</Button>
      </span>
    </Notice>
  );
}

export function Opinions({ opinions }: Pick<ItemReview, 'opinions'>) {
  if (opinions.length === 0) return null;
  return (
    <ul className="opinions" aria-label="Reviews">
      {opinions.map(({ author, decision, answer, note, matches }) => (
        <li key={`${author.name} ${decision} ${answer} ${note}`}>
          {decision ? (
            <StateMark state={STATE_AFTER[decision]} />
          ) : (
            <OutcomeMark outcome={matches === null ? 'unread' : matches ? 'correct' : 'wrong'} />
          )}
          <span className="grow">
            <b>{author.name}</b>{' '}
            {decision
              ? STATE_AFTER[decision]
              : `answered “${answer}” blind${matches === false ? ', which is not the key' : ''}`}
            {note && <span className="muted">: {note}</span>}
          </span>
        </li>
      ))}
    </ul>
  );
}
