import { useRef, useState } from 'react';
import type { ItemReview } from '../../shared/curation/api';
import type { Decision } from '../../shared/curation/review';
import type { PackedItem, ReviewStep } from '../../shared/packs/content';
import { useApi } from '../api/queries';
import { setParams, useRoute } from '../app/route';
import type { PlayerHandle } from '../player/Player';
import { write } from '../screens/curate/actions';
import { BlindQuestion } from '../screens/curate/review/BlindQuestion';
import { DecisionBar } from '../screens/curate/review/DecisionBar';
import { ItemMedium } from '../screens/curate/review/ItemMedium';
import { Opinions } from '../screens/curate/review/Remarks';
import { StateMark } from '../screens/curate/StateMark';
import { UndoButtons } from '../screens/curate/UndoButtons';
import { useOnceSeen } from '../ui/keys';
import { PagedList } from '../ui/PagedList';
import { QuestionView } from '../ui/QuestionView';
import { scrolls } from '../ui/scrolling';
import { Loaded, Notice } from '../ui/states';
import { HOME, PackPage, SaveButton } from './PackPage';
import { useWork } from './work';
import '../screens/curate/curate.css';

interface Props {
  items: PackedItem[];
  isBlind: boolean;
  instructions: string;
}

/** The item, once nothing about it is left to answer. */
function Shown({ detail: { item, opinions }, isBlind }: { detail: ItemReview; isBlind: boolean }) {
  return (
    <>
      <Opinions opinions={opinions} />
      {item.persona && <small>{item.persona}</small>}
      <QuestionView question={item} hidesKey={isBlind} />
      {item.alsoRight?.length ? <small>Also right: {item.alsoRight.join('; ')}</small> : null}
      {item.alwaysWrong?.length ? <small>Always wrong: {item.alwaysWrong.join('; ')}</small> : null}
      {item.check && <h3>A judge answers this from the caption.</h3>}
      {item.check && <QuestionView question={item.check} />}
      {isBlind && (
        <small>Accept it if the question is clear and has one right answer. If not, say why in a note.</small>
      )}
    </>
  );
}

function Review({ items, isBlind }: Props) {
  const steps = useWork().steps as ReviewStep[];
  const decided = new Set(steps.flatMap(({ entry, decision, undone }) => (decision && !undone ? entry : [])));
  const open = items.filter(({ id }) => !decided.has(id));
  const [opening] = useState((open[0] ?? items[0])?.item.id as string);
  const linked = useRoute((route) => route.params.item);
  const id = items.some(({ item }) => item.id === linked) ? (linked as string) : opening;
  const placeOf = (wanted: string) => items.findIndex(({ item }) => item.id === wanted);
  const query = useApi('curation.item', { dataset: HOME, item: id }, { keep: true });
  const player = useRef<PlayerHandle>(null);
  const onceSeen = useOnceSeen(query.data?.item.id === id ? `${id} ${query.data.hidden}` : undefined);
  const decide = (decision: Decision, note: string) =>
    onceSeen(async () => {
      await write('curation.decide', { dataset: HOME, items: [id], decision, note });
      const next = items.slice(placeOf(id) + 1).find((one) => !decided.has(one.id)) ?? open[0];
      if (next) setParams({ item: next.item.id });
      return true;
    });
  return (
    <>
      {open.length === 0 && (
        <Notice tone="good" action={<SaveButton />}>
          You have reviewed every item. Save your review as one small file, and send it to whoever gave you this folder.
        </Notice>
      )}
      <div className="split review">
        <aside>
          <PagedList
            label="Items"
            method="curation.items"
            input={{ dataset: HOME }}
            rowHeight={40}
            selection={{ id, idOf: (row) => row.id, onSelect: (item) => setParams({ item }) }}
            empty={null}
          >
            {({ question, state }) => (
              <>
                <span className="grow truncate">{question}</span>
                {state !== 'unreviewed' && <StateMark state={state} />}
              </>
            )}
          </PagedList>
        </aside>
        <Loaded query={query}>
          {(detail) => (
            <>
              <article>
                <ItemMedium dataset={HOME} detail={detail} player={player} />
              </article>
              <section key={detail.item.id} className="item-side" aria-label="Item">
                <header className="row">
                  <StateMark state={detail.state} named />
                  <small className="grow">Item {placeOf(detail.item.id) + 1}</small>
                  <small role="status">
                    {items.length - open.length} of {items.length} reviewed
                  </small>
                </header>
                <div className="item-body" ref={scrolls}>
                  {detail.hidden ? (
                    <BlindQuestion
                      {...{ dataset: HOME, detail, onceSeen }}
                      playhead={() => player.current?.time()}
                      hint="Answer first, then accept, reject or flag the question."
                    />
                  ) : (
                    <Shown detail={detail} isBlind={isBlind} />
                  )}
                </div>
                <DecisionBar dataset={HOME} detail={detail} onDecide={decide} />
              </section>
            </>
          )}
        </Loaded>
      </div>
    </>
  );
}

export function ReviewPack(props: Props) {
  return (
    <PackPage
      title={props.isBlind ? 'Blind review' : 'Review'}
      instructions={props.instructions}
      controls={<UndoButtons dataset={HOME} tab="review" />}
    >
      <Review {...props} />
    </PackPage>
  );
}
