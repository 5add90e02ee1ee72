import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Trophy } from 'lucide-react';
import { useMemo } from 'react';
import { BOARDS, type BoardFilter, DEFAULT_K, defaultBoard, type Verdicts } from '../../../shared/ratings/board';
import { duration } from '../../../shared/text';
import { compute } from '../../api/compute';
import { useApi } from '../../api/queries';
import type { Params } from '../../app/addresses';
import { go, href, setParams, useRoute } from '../../app/route';
import { Checkbox, Select } from '../../ui/fields';
import { Named } from '../../ui/Named';
import { PageHeader } from '../../ui/Page';
import { Empty, Loaded } from '../../ui/states';
import { BoardView } from './BoardView';
import './leaderboard.css';

const BOARD_LABELS = {
  people: 'People',
  model: 'Model judges',
  combined: 'People, else models',
  assisted: 'People, assisted',
};
const STEPS = [2, 4, 8, 16, 32].map((k) => ({ value: String(k), label: `K = ${k}` }));

function distinct<T extends string | number>(values: (T | null)[]): T[] {
  return [...new Set(values)].filter((value) => value !== null).sort((x, y) => (x < y ? -1 : 1));
}

/** Every filter is applied here in the page's worker, on rows that hold no battle ids or text. */
function Leaderboard({ arena, verdicts, version }: { arena: string; verdicts: Verdicts; version: number }) {
  const params = useRoute((route) => route.params);
  const number = (name: 'length' | 'round' | 'k') => (params[name] ? Number(params[name]) : undefined);
  const board = params.board ?? defaultBoard(verdicts);
  const filter: BoardFilter = {
    board,
    judge: params.judge,
    topic: params.topic,
    length: number('length'),
    round: number('round'),
    k: number('k'),
    blindOnly: Boolean(params.blind),
    controlStyle: Boolean(params.style),
  };
  const query = useQuery({
    queryKey: ['board', arena, version, filter],
    queryFn: () => compute('leaderboard', { verdicts, filter }),
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
  });
  const { rows } = verdicts;
  const options = useMemo(
    () => ({
      judge: distinct(
        rows.map((row) =>
          board === 'combined' || (row.kind === 'person') === (board === 'people') ? row.judge : null,
        ),
      ),
      length: distinct(rows.map((row) => row.length)).map((seconds) => ({
        value: String(seconds),
        label: `Up to ${duration(seconds).replace(' 0 min', '')}`,
      })),
      topic: distinct(rows.map((row) => row.topic)),
      round: distinct(rows.map((row) => row.round)).map((round) => ({
        value: String(round),
        label: round ? `Evolved, round ${round}` : 'Not evolved',
      })),
    }),
    [rows, board],
  );
  const narrow = (name: keyof typeof options, label: string, none: string) =>
    (options[name].length > 1 || params[name]) && (
      <Select
        aria-label={label}
        none={none}
        value={params[name]}
        choices={options[name]}
        onChange={(value) => setParams({ [name]: value })}
      />
    );
  const toggle = (name: keyof Params) => ({
    checked: Boolean(params[name]),
    onChange: (on: boolean) => setParams({ [name]: on ? '1' : undefined }),
  });
  const stepControl = (
    <Select
      aria-label="Elo step"
      value={params.k ?? String(DEFAULT_K)}
      choices={STEPS}
      onChange={(k) => setParams({ k })}
    />
  );
  const judgeLink = (
    <a className="button primary" href={href('arena', arena, { tab: 'judge' })}>
      Judge some battles
    </a>
  );
  if (rows.length === 0)
    return (
      <Empty icon={Trophy} title="No ratings yet" action={judgeLink}>
        Nobody has judged a battle in “{arena}”.
      </Empty>
    );
  return (
    <>
      <div className="board-filters">
        <Select
          aria-label="Judged by"
          value={board}
          choices={BOARDS.map((value) => ({ value, label: BOARD_LABELS[value] }))}
          onChange={(value) => setParams({ board: value, judge: undefined })}
        />
        {narrow('judge', 'Judge', 'Every judge')}
        {narrow('length', 'Video length', 'Any length')}
        {narrow('topic', 'Topic', 'Any topic')}
        {narrow('round', 'Evolution round', 'Any round')}
        <span className="grow" />
        {rows.some((row) => !row.blind) && <Checkbox {...toggle('blind')}>Blind votes only</Checkbox>}
        {rows.some((row) => row.style) && <Checkbox {...toggle('style')}>Control for length and Markdown</Checkbox>}
      </div>
      <Loaded query={query}>
        {(result) =>
          result.battles ? (
            <BoardView arena={arena} board={result} stepControl={stepControl} />
          ) : (
            <Empty icon={Trophy} title="No verdict matches" action={judgeLink}>
              {board === 'assisted' && 'The assisted board needs votes by people. '}
              Change the filters, or judge some battles.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

export function LeaderboardScreen({ name }: { name?: string }) {
  const arenas = useApi('arena.list', {});
  const arena = name ?? arenas.data?.[0]?.name;
  const verdicts = useApi('arena.verdicts', { arena: arena ?? '' }, { enabled: arena !== undefined });
  const start = (
    <a className="button primary" href={href('arena')}>
      Go to the arena
    </a>
  );
  return (
    <>
      <PageHeader title="Leaderboard">
        {arena && Boolean(arenas.data?.length) && (
          <Select
            aria-label="Arena"
            value={arena}
            choices={arenas.data?.map((summary) => summary.name) ?? []}
            onChange={(other) => go('leaderboard', other)}
          />
        )}
      </PageHeader>
      {arena ? (
        <Named query={arenas} name={arena} noun="arena" screen="arena">
          {() => (
            <Loaded query={verdicts}>
              {(data) => <Leaderboard arena={arena} verdicts={data} version={verdicts.dataUpdatedAt} />}
            </Loaded>
          )}
        </Named>
      ) : (
        <Loaded query={arenas}>
          {() => (
            <Empty icon={Trophy} title="No ratings yet" action={start}>
              Ratings come from battles. Judge some, or import a history or a vote table.
            </Empty>
          )}
        </Loaded>
      )}
    </>
  );
}
