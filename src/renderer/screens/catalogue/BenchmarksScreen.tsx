import { Download, Globe, KeyRound, List, Play, Swords, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { BenchmarkRow } from '../../../shared/downloads-api';
import { toErrorData } from '../../../shared/errors';
import { fileSize } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { go, setParams, useRoute } from '../../app/route';
import { Button, IconButton } from '../../ui/Button';
import { SearchBox } from '../../ui/fields';
import { PageHeader } from '../../ui/Page';
import { scrolls } from '../../ui/scrolling';
import { Empty, Loaded } from '../../ui/states';
import { type Column, Table } from '../../ui/Table';
import { attempt } from '../../ui/toasts';
import { NewRunDialog } from '../runs/NewRunDialog';
import { AddressDialog } from './AddressDialog';
import { downloadMedia, freeSpace, questionsOf, SMALL_QUESTIONS } from './actions';
import { OutsideLink } from './OutsideLink';
import { type Refusal, TokenDialog } from './TokenDialog';
import './benchmarks.css';

function About({ row: { title, tests, paper, source, terms } }: { row: BenchmarkRow }) {
  const links = Object.entries({ Paper: paper, Source: source });
  return (
    <>
      <div className="row">
        <span className="benchmark-title">{title}</span>
        {terms && (
          <OutsideLink className="tag warns" href={terms} aria-label={`Gated: the terms of ${title}`}>
            Gated
          </OutsideLink>
        )}
        {links.map(
          ([name, href]) =>
            href && (
              <OutsideLink key={name} className="reference" href={href} aria-label={`${name} of ${title}`}>
                {name}
              </OutsideLink>
            ),
        )}
      </div>
      <small className="under">{tests}</small>
    </>
  );
}

const FACTS: Column<BenchmarkRow>[] = [
  { title: 'Benchmark', is: 'name', value: ({ title }) => title, cell: (row) => <About row={row} /> },
  { title: 'Licence', className: 'licence', cell: ({ licence, own }) => licence ?? (own ? '' : 'Not confirmed') },
  { title: 'Questions', is: 'number', value: ({ questions }) => questions },
  {
    title: 'Full size',
    hint: 'A run downloads only the media of its own questions',
    is: 'number',
    value: ({ gigabytes }) => gigabytes,
    cell: ({ gigabytes }) => gigabytes !== undefined && fileSize(gigabytes * 1e9),
  },
  {
    title: 'On disk',
    is: 'number',
    value: ({ bytes }) => bytes || undefined,
    cell: ({ bytes, media }) => (
      <>
        {bytes > 0 && fileSize(bytes)}
        {media && (
          <small className="under">
            {media.here.toLocaleString('en-US')} of {media.total.toLocaleString('en-US')} files
          </small>
        )}
      </>
    ),
  },
];

export function BenchmarksScreen() {
  const search = useRoute((route) => route.params.search);
  const info = useApi('downloads.info', {}).data;
  const [dialog, setDialog] = useState<{ run?: string; address?: true; token?: true; refusal?: Refusal }>({});
  const close = () => setDialog({});

  /** Fetches the questions if need be. Where the hub wants a token, asks for one and then starts again. */
  const withQuestions = async (row: BenchmarkRow, then: (dataset: string) => unknown): Promise<void> => {
    try {
      await then(await questionsOf(row));
    } catch (error) {
      const { code, message } = toErrorData(error);
      if (code !== 'gated') throw error;
      const retry = () => void attempt(() => withQuestions(row, then));
      setDialog({ token: true, refusal: { row, message, retry } });
    }
  };
  const actions = (row: BenchmarkRow) => {
    const { title, kind, media, bytes } = row;
    const isUsable = Boolean(row.source ?? row.dataset);
    const open = () => withQuestions(row, (name) => go(kind === 'arena' ? 'arena' : 'datasets', name));
    return (
      <div className="row benchmark-actions">
        {bytes > 0 && <IconButton icon={Trash2} label={`Free the space of ${title}`} onClick={() => freeSpace(row)} />}
        {isUsable && (!media || media.here < media.total) && (
          <IconButton
            icon={Download}
            label={`Download all of ${title}`}
            onClick={() => withQuestions(row, (dataset) => downloadMedia({ dataset }))}
          />
        )}
        {isUsable && kind === 'dataset' && <IconButton icon={List} label={`Browse ${title}`} onClick={open} />}
        {isUsable && (
          <Button
            icon={kind === 'arena' ? Swords : Play}
            aria-label={`${kind === 'arena' ? 'Open' : 'Run'} ${title}`}
            onClick={kind === 'arena' ? open : () => withQuestions(row, (run) => setDialog({ run }))}
          >
            {kind === 'arena' ? 'Open' : 'Run…'}
          </Button>
        )}
      </div>
    );
  };
  const free = info?.free ? <span title={info.folder}>{fileSize(info.free)} of disk is free</span> : undefined;
  const fits = ({ id, title, tests }: BenchmarkRow) =>
    `${id} ${title} ${tests ?? ''}`.toLowerCase().includes(search?.toLowerCase() ?? '');
  return (
    <>
      <PageHeader title="Benchmarks" about={free}>
        <SearchBox value={search} onChange={(value) => setParams({ search: value })} />
        <Button icon={KeyRound} disabled={!info} onClick={() => setDialog({ token: true })}>
          Hub token…
        </Button>
        <Button icon={Globe} onClick={() => setDialog({ address: true })}>
          Another data set…
        </Button>
      </PageHeader>
      <Loaded query={useApi('benchmarks.list', {})}>
        {(rows) => (
          <div className="page" ref={scrolls}>
            <p className="muted">
              A run downloads only its own videos, and shows their size first. Questions of up to{' '}
              {fileSize(SMALL_QUESTIONS)} are fetched when you open a benchmark.
            </p>
            {rows.some(fits) ? (
              <div className="card">
                <Table
                  label="Benchmarks"
                  className="benchmarks"
                  rows={rows.filter(fits)}
                  rowId={({ id }) => id}
                  sortable
                  columns={[...FACTS, { is: 'number', cell: actions }]}
                />
              </div>
            ) : (
              <Empty title="No benchmark matches">Clear the search, or import another data set by its address.</Empty>
            )}
          </div>
        )}
      </Loaded>
      {dialog.run && <NewRunDialog dataset={dialog.run} onClose={close} />}
      {dialog.address && <AddressDialog onClose={close} />}
      {dialog.token && info && <TokenDialog info={info} refusal={dialog.refusal} onClose={close} />}
    </>
  );
}
