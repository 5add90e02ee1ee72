// What has happened to an item: the runs' answers, and its history.

import { Clock, History as HistoryIcon, RefreshCw } from 'lucide-react';
import type { ItemReview } from '../../../../shared/curation/api';
import { differences } from '../../../../shared/curation/edit';
import type { HistoryEntry, Origin } from '../../../../shared/curation/review';
import { clip } from '../../../../shared/text';
import { call } from '../../../api/transport';
import { href } from '../../../app/route';
import { IconButton } from '../../../ui/Button';
import { OutcomeMark } from '../../../ui/Outcome';
import { scrolls } from '../../../ui/scrolling';
import { write } from '../actions';

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

const nameOf = ({ kind, name }: Origin): string =>
  ({ source: 'the source', person: name, rule: `${name} (rule)`, model: `${name} (model)` })[kind];

function RunAnswers({ item, answers }: ItemReview) {
  if (answers.length === 0) return <small>No model has answered this yet.</small>;
  return (
    <ul className="answers" aria-label="Answers">
      {answers.map(({ run, label, outcome, text, stale, canAskAgain }) => (
        <li key={run} className="row">
          <a
            className="grow"
            href={href('runs', run, stale ? {} : { tab: 'results', item: item.id })}
            title={`${label}: ${text}`}
          >
            {outcome && !stale ? (
              <OutcomeMark outcome={outcome} />
            ) : (
              <span className="outcome failed">
                <Clock size={12} strokeWidth={2.5} />
              </span>
            )}
            <span className="grow">
              <b className="truncate">{label}</b>
              <small className="truncate">{stale ? `stale ${stale}` : text}</small>
            </span>
          </a>
          {canAskAgain && (
            <IconButton icon={RefreshCw} label={`Ask ${label} again`} onClick={() => call('runs.resume', { run })} />
          )}
        </li>
      ))}
    </ul>
  );
}

function Entry({
  entry,
  older,
  onRestore,
}: {
  entry: HistoryEntry;
  older: HistoryEntry[];
  onRestore(revision: number): unknown;
}) {
  const { at, author, summary, note, undone, version } = entry;
  const before = older.find((entry) => entry.version)?.version;
  return (
    <li className="row">
      <div className="grow">
        <p className={undone ? 'undone' : undefined}>
          {summary}
          {note && <span className="muted">: {note}</span>}
        </p>
        {version &&
          before &&
          differences(before.item, version.item).map(([title, was, is]) => (
            <small key={title} className="difference" title={title}>
              <del>{clip(was, 160)}</del> → <ins>{clip(is, 160)}</ins>
            </small>
          ))}
        <small title={author.name}>
          {nameOf(author)}, {WHEN.format(at)}
        </small>
      </div>
      {version && !version.current && (
        <IconButton
          icon={HistoryIcon}
          label={`Restore version ${version.revision}`}
          onClick={() => onRestore(version.revision)}
        />
      )}
    </li>
  );
}

export function Past({ dataset, detail }: { dataset: string; detail: ItemReview }) {
  const { item, history } = detail;
  const restore = (revision: number) => write('curation.restore', { dataset, item: item.id, revision });
  return (
    <div className="inspector past">
      <section ref={scrolls}>
        <h3>Answers</h3>
        <RunAnswers {...detail} />
      </section>
      <section ref={scrolls}>
        <h3>History</h3>
        <ul className="history" aria-label="History">
          {history.map((entry, index) => (
            <Entry
              key={`${entry.at} ${entry.summary} ${entry.version?.revision}`}
              entry={entry}
              older={history.slice(index + 1)}
              onRestore={restore}
            />
          ))}
        </ul>
      </section>
    </div>
  );
}
