// The selected item: its medium and its past in the middle, and its editor at the side.

import { Check, LoaderCircle } from 'lucide-react';
import { type RefObject, useRef } from 'react';
import type { ItemReview } from '../../../../shared/curation/api';
import { type Decision, isBy } from '../../../../shared/curation/review';
import { useApi } from '../../../api/queries';
import { href } from '../../../app/route';
import type { PlayerHandle } from '../../../player/Player';
import { Button } from '../../../ui/Button';
import { useOnceSeen, useShortcuts } from '../../../ui/keys';
import { QuestionView } from '../../../ui/QuestionView';
import { scrolls } from '../../../ui/scrolling';
import { Loaded } from '../../../ui/states';
import { useKeyShown } from '../../../ui/useKeyShown';
import { StateMark } from '../StateMark';
import { BlindQuestion } from './BlindQuestion';
import { DecisionBar } from './DecisionBar';
import { Editor } from './Editor';
import { ItemMedium } from './ItemMedium';
import { Past } from './Past';
import { LiveFindings, Opinions, Unsaved } from './Remarks';
import { type Editing, useItemEdit } from './useItemEdit';

export interface Ruling {
  decision: Decision;
  note: string;
  revision: number;
}

interface Props {
  dataset: string;
  id: string;
  reviewer: string;
  blind: boolean;
  /** The list's rule, whose finding is shown even if it comes from stored runs. */
  rule?: string;
  onDecide(id: string, ruling: Ruling): Promise<void>;
}

function SaveStatus({ draft: { status, clashes, save } }: { draft: Editing }) {
  if (clashes.length > 0) return null;
  if (status === 'unsaved')
    return (
      <Button className="save-status unsaved" title="Not saved yet. Enter in a field saves too" onClick={() => save()}>
        Save
      </Button>
    );
  return (
    <small className={`save-status ${status}`} role="status">
      {status === 'saving' && <LoaderCircle size={12} className="spin" />}
      {status === 'saved' && <Check size={12} />}
      {{ clean: '', saving: 'Saving', saved: 'Saved' }[status]}
    </small>
  );
}

/** After a blind answer that is not the key. */
function MakeKey({ label, onChoose }: { label: string; onChoose(key: string): void }) {
  useShortcuts('Review', [{ keys: ['c'], does: 'Make your answer the key', run: () => onChoose(label) }]);
  return (
    <div className="row">
      <Button onClick={() => onChoose(label)}>
        Make my answer the key <kbd>C</kbd>
      </Button>
    </div>
  );
}

function Side({
  dataset,
  id,
  reviewer,
  blind,
  rule,
  onDecide,
  detail,
  player,
}: Props & { detail: ItemReview; player: RefObject<PlayerHandle | null> }) {
  const { item, state, hidden, fields, opinions, revision, history } = detail;
  const draft = useItemEdit(dataset, detail);
  useKeyShown(hidden ? undefined : detail);
  // The last item stays on screen while the next one loads. Someone else's edit needs a fresh look too.
  const othersLast = hidden
    ? revision
    : history.find((entry) => entry.version && !isBy(entry, reviewer))?.version?.revision;
  const onceSeen = useOnceSeen(item.id === id ? `version ${othersLast}` : undefined);
  const decide = (decision: Decision, note: string) =>
    onceSeen(async () => (await draft.save()) && onDecide(id, { decision, note, revision }).then(() => true));
  const playhead = () => player.current?.time();
  const mine = opinions.find((opinion) => opinion.answer !== null && isBy(opinion, reviewer));
  const missed = blind && mine?.matches === false && !item.check ? mine.answer : null;
  return (
    <section className="item-side" aria-label="Editor">
      <header className="row">
        <StateMark state={state} named />
        <small className="grow truncate" title={item.id}>
          {item.id}
        </small>
        <SaveStatus draft={draft} />
      </header>
      <div className="item-body" ref={scrolls}>
        {hidden ? (
          <BlindQuestion
            dataset={dataset}
            detail={detail}
            onceSeen={onceSeen}
            playhead={playhead}
            hint="The key is shown once you have answered. An answer cannot be undone."
          />
        ) : (
          <>
            <Opinions opinions={opinions} />
            {blind && !mine && <small>You have already seen this key, so no blind answer is taken.</small>}
            {missed && (
              <MakeKey
                label={item.options.find(({ text }) => text === missed)?.label ?? missed}
                onChoose={(key) => onceSeen(() => void draft.save({ key }))}
              />
            )}
            <Unsaved draft={draft} />
            <Editor {...{ item, fields, draft, blind, onceSeen }} playhead={playhead} />
            <LiveFindings dataset={dataset} item={item.id} edit={draft.edit} rule={rule} blind={blind} />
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
      <DecisionBar dataset={dataset} detail={detail} onDecide={decide} />
    </section>
  );
}

export function ItemPanes(props: Props) {
  const { dataset, id, reviewer, blind } = props;
  const player = useRef<PlayerHandle>(null);
  const query = useApi(
    'curation.item',
    { dataset, item: id, reviewer, blindFor: blind ? reviewer : undefined },
    { keep: true },
  );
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
