// The selected item: its medium and its past in the middle, and its editor at the side.

import { Check, LoaderCircle } from 'lucide-react';
import { type RefObject, useRef } from 'react';
import type { ItemReview } from '../../../../shared/curation/api';
import type { Decision } from '../../../../shared/curation/review';
import { useApi } from '../../../api/queries';
import { href } from '../../../app/route';
import type { PlayerHandle } from '../../../player/Player';
import { QuestionView } from '../../../ui/QuestionView';
import { scrolls } from '../../../ui/scrolling';
import { Loaded, Notice } from '../../../ui/states';
import { StateMark } from '../StateMark';
import { BlindQuestion } from './BlindQuestion';
import { DecisionBar } from './DecisionBar';
import { Editor } from './Editor';
import { ItemMedium } from './ItemMedium';
import { Past } from './Past';
import { LiveFindings, Opinions } from './Remarks';
import { type Draft, useDraft } from './useDraft';

interface Props {
  dataset: string;
  id: string;
  blindFor?: string;
  /** The list's rule, whose finding is shown even if it comes from stored runs. */
  rule?: string;
  onDecide(id: string, decision: Decision, note: string): Promise<void>;
}

function SaveStatus({ status }: Pick<Draft, 'status'>) {
  return (
    <small className={`save-status ${status}`} role="status">
      {status === 'saving' && <LoaderCircle size={12} className="spin" />}
      {status === 'saved' && <Check size={12} />}
      {{ clean: '', unsaved: 'Enter saves', saving: 'Saving', saved: 'Saved' }[status]}
    </small>
  );
}

function Side({
  dataset,
  id,
  rule,
  onDecide,
  detail,
  player,
}: Props & { detail: ItemReview; player: RefObject<PlayerHandle | null> }) {
  const { item, state, hidden, fields, opinions } = detail;
  const draft = useDraft(dataset, item);
  // The last item stays on screen while the next one loads, and must take no key that was meant for that.
  const current = item.id === id;
  const decide = async (decision: Decision, note: string) => {
    if (current && (await draft.save())) await onDecide(id, decision, note);
  };
  return (
    <section className="item-side" aria-label="Editor">
      <header className="row">
        <StateMark state={state} named />
        <small className="grow truncate" title={item.id}>
          {item.id}
        </small>
        <SaveStatus status={draft.status} />
      </header>
      <div className="item-body" ref={scrolls}>
        {hidden ? (
          <BlindQuestion dataset={dataset} item={item} current={current} />
        ) : (
          <>
            <Opinions opinions={opinions} />
            <Editor item={item} fields={fields} draft={draft} playhead={() => player.current?.time()} />
            {draft.error && <Notice tone="error">{draft.error}</Notice>}
            <LiveFindings dataset={dataset} item={item.id} edit={draft.edit} rule={rule} />
            {item.check && (
              <>
                <h3>A judge answers this from the caption. It follows the aspect’s first multi-choice question.</h3>
                <QuestionView question={item.check} />
              </>
            )}
            {item.conflict && (
              <p>
                <a href={href('datasets', dataset, { tab: 'sets', set: item.conflict.set })}>
                  Play its conflicting set
                </a>
              </p>
            )}
          </>
        )}
      </div>
      <DecisionBar state={state} disabled={hidden} onDecide={decide} />
    </section>
  );
}

export function ItemPanes(props: Props) {
  const { dataset, id, blindFor } = props;
  const player = useRef<PlayerHandle>(null);
  const query = useApi('curation.item', { dataset, item: id, blindFor }, { keep: true });
  return (
    <Loaded query={query}>
      {(detail) => (
        <>
          <article>
            <ItemMedium dataset={dataset} detail={detail} player={player} />
            {!detail.hidden && <Past dataset={dataset} detail={detail} />}
          </article>
          <Side key={`${detail.item.id} ${detail.hidden}`} {...props} detail={detail} player={player} />
        </>
      )}
    </Loaded>
  );
}
