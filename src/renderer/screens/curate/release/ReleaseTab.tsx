// The next version and the frozen ones, each with its data card and its differences.

import { FolderCheck, Lock, PencilLine } from 'lucide-react';
import type { DataCard } from '../../../../shared/curation/release-api';
import { changesText } from '../../../../shared/curation/release-card';
import { count } from '../../../../shared/text';
import { useApi } from '../../../api/queries';
import { setParams, useRoute } from '../../../app/route';
import { Button } from '../../../ui/Button';
import { Markdown } from '../../../ui/Markdown';
import { Segments } from '../../../ui/Segments';
import { scrolls } from '../../../ui/scrolling';
import { Loaded } from '../../../ui/states';
import { NoItems } from '../NoItems';
import { ChangeList } from './ChangeList';
import { ExportPanel, verifyFolder } from './ExportPanel';
import { FreezePanel } from './FreezePanel';
import { SubmissionPanel } from './SubmissionPanel';
import './release.css';

function Version({ dataset, version, cards }: { dataset: string; version?: string; cards: DataCard[] }) {
  const view = useRoute((route) => route.params.view);
  return (
    <Loaded query={useApi('release.card', { dataset, version })}>
      {({ card, markdown }) => {
        const differences = view === 'changes' && card.previous !== null;
        return (
          <div className="release">
            <section className="release-paper">
              {card.changes && (
                <header className="row">
                  <Segments
                    label="Papers"
                    views={{
                      card: 'Data card',
                      changes: `Changes since ${card.previous} (${Object.values(card.changes).reduce((sum, changed) => sum + changed)})`,
                    }}
                    current={differences ? 'changes' : 'card'}
                    onChange={(name) => setParams({ view: name === 'changes' ? name : undefined })}
                  />
                </header>
              )}
              {differences ? (
                <ChangeList dataset={dataset} version={version} />
              ) : (
                <section ref={scrolls} className="data-card" aria-label="Data card">
                  <Markdown>{markdown}</Markdown>
                </section>
              )}
            </section>
            <div className="release-actions">
              {version === undefined && <FreezePanel card={card} cards={cards} />}
              <ExportPanel card={card} isSplit={cards.some(({ hidden }) => hidden?.items)} />
              {version !== undefined && Boolean(card.hidden?.items) && (
                <SubmissionPanel dataset={dataset} version={version} />
              )}
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}

export function ReleaseTab({ dataset, isEmpty }: { dataset: string; isEmpty: boolean }) {
  const version = useRoute((route) => route.params.version);
  const row = (rowVersion: string | undefined, Icon: typeof Lock, about: string, title?: string) => (
    <li key={rowVersion ?? ''}>
      <button
        type="button"
        className="list-row"
        title={title}
        aria-current={rowVersion === version}
        onClick={() => setParams({ version: rowVersion })}
      >
        <Icon size={14} className="muted" />
        <span className="grow">
          <b className="truncate">{rowVersion ?? 'Next version'}</b>
          <small className="truncate">{about}</small>
        </span>
      </button>
    </li>
  );
  return (
    <Loaded query={useApi('release.list', { dataset })}>
      {(cards) =>
        isEmpty && cards.length === 0 ? (
          <NoItems dataset={dataset} />
        ) : (
          <div className="split narrow releases">
            <aside>
              <ul aria-label="Versions">
                {row(undefined, PencilLine, 'The dataset as it is now')}
                {cards.map((card) =>
                  row(
                    String(card.version),
                    Lock,
                    `${new Date(card.frozenAt ?? 0).toLocaleDateString(undefined, { dateStyle: 'medium' })} · ${count(card.items, 'item')}`,
                    card.changes ? changesText(card.changes) : undefined,
                  ),
                )}
              </ul>
              <Button
                look="quiet"
                icon={FolderCheck}
                title="Checks an export against its checksums"
                onClick={verifyFolder}
              >
                Verify a folder…
              </Button>
            </aside>
            <article>
              <Version key={`${dataset}/${version}`} dataset={dataset} version={version} cards={cards} />
            </article>
          </div>
        )
      }
    </Loaded>
  );
}
