import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Input } from '../../../shared/api';
import type { BattleDetail, BattleRow } from '../../../shared/arena/api';
import { useApi } from '../../api/queries';
import { type Params, setParams, useRoute } from '../../app/route';
import { Button } from '../../ui/Button';
import { SearchBox, Select } from '../../ui/fields';
import { PagedList } from '../../ui/PagedList';
import { Empty, Loaded } from '../../ui/states';
import { Lineage } from './Lineage';
import { MissingAnswers } from './MissingAnswers';
import { shortcutsFirst } from './select-keys';

type Show = NonNullable<Input<'arena.battles'>['show']>;

interface Props {
  arena: string;
  judge: string;
  /** The first is the default; an undefined value shows all. */
  shows: readonly { value: Show | undefined; label: string }[];
  tag(row: BattleRow): ReactNode;
  /** Whether the rows give the names that this person has been shown. */
  named?: boolean;
  /** Goes with the filters. */
  more?: ReactNode;
  children(battle: BattleDetail): ReactNode;
}

/** A filterable list of battles beside the one that is selected. */
export function BattleList({ arena, judge, shows, tag, named, more, children }: Props) {
  const { battle, search, model, show: asked } = useRoute((route) => route.params);
  const show = (shows.find(({ value }) => value === asked) ?? shows[0])?.value;
  const detail = useApi(
    'arena.battle',
    { arena, judge, battle: Number(battle) },
    { keep: true, enabled: battle !== undefined },
  );
  const filter = (changes: Params) => setParams({ ...changes, battle: undefined });
  return (
    <div className="split narrow">
      <aside>
        <div className="filters">
          <SearchBox value={search} onChange={(value) => filter({ search: value })} />
          <Select
            aria-label="Show"
            value={show}
            onKeyDown={shortcutsFirst}
            choices={shows.map(({ value = '', label }) => ({ value, label }))}
            onChange={(value) => filter({ show: value })}
          />
          {model && (
            <Button
              icon={X}
              aria-pressed
              title="Only battles whose names you have seen. Press to remove this filter"
              onClick={() => filter({ model: undefined })}
            >
              <span className="truncate">{model}</span>
            </Button>
          )}
          {more}
        </div>
        <PagedList
          label="Battles"
          method="arena.battles"
          input={{ arena, judge, show, search, model }}
          rowHeight={54}
          selection={{ id: battle, idOf: (row) => String(row.id), onSelect: (id) => setParams({ battle: id }) }}
          empty={
            <Empty title={show === 'proposed' && !search ? 'No proposal is waiting' : 'No battle matches'}>
              {model
                ? 'To keep the queue blind, this lists only battles whose names you have seen.'
                : 'Change the search or the filter to see the rest.'}
            </Empty>
          }
        >
          {(row) => (
            <span className="grow" title={row.question}>
              <span className="truncate">{row.question || 'A vote with no text'}</span>
              <span className="battle-facts">
                <small className="grow truncate">
                  {[
                    row.video,
                    row.round > 0 && `round ${row.round}`,
                    named && row.models && `${row.models.a} v ${row.models.b}`,
                  ]
                    .filter(Boolean)
                    .join(' · ')}
                </small>
                {row.failed ? <span className="tag bad">failed</span> : tag(row)}
              </span>
            </span>
          )}
        </PagedList>
      </aside>
      <article>
        {battle && (
          <Loaded query={detail}>
            {(loaded) => (
              <>
                <Lineage battle={loaded} />
                <MissingAnswers battle={loaded} />
                {children(loaded)}
              </>
            )}
          </Loaded>
        )}
      </article>
    </div>
  );
}
