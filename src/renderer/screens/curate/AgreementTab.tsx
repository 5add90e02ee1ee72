import { Download, Merge, Users } from 'lucide-react';
import type { CuratedDataset, ReviewAgreement } from '../../../shared/curation/api';
import { count, percent } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { go } from '../../app/route';
import { Button, IconButton } from '../../ui/Button';
import { Card } from '../../ui/Card';
import { choosePath } from '../../ui/PathChooser';
import { scrolls } from '../../ui/scrolling';
import { Empty, Loaded, Notice } from '../../ui/states';
import { Table } from '../../ui/Table';
import { toast } from '../../ui/toasts';
import { ReviewPacks, useReviewPacks } from '../packs/ReviewPacks';
import { PastMerges, useMerge } from './findings/Merges';

async function exportFor(dataset: string, reviewer?: string): Promise<void> {
  const out = await choosePath({ title: 'Choose a folder for the review file', kind: 'folder' });
  if (!out) return;
  const { path, lines } = await call('curation.export', { dataset, out, reviewer });
  toast(`Wrote ${count(lines, 'line')} to ${path}.`);
}

const coefficient = (value: number | null) => value?.toFixed(2) ?? '–';

function Agreement({ pairs, alpha, shared }: ReviewAgreement) {
  return (
    <Card
      title="Agreement"
      about={
        shared > 0 &&
        alpha !== null &&
        `Krippendorff’s alpha is ${coefficient(alpha)}, over the ${count(shared, 'item')} that several people decided on`
      }
    >
      {pairs.length === 0 ? (
        <p className="padded muted">No item has been decided on by two people yet. Merge another reviewer’s file.</p>
      ) : (
        <Table
          label="Agreement"
          rows={pairs}
          rowId={({ a, b }) => `${a} ${b}`}
          sortable
          columns={[
            { title: 'Pair', is: 'name', value: ({ a, b }) => `${a} and ${b}` },
            { title: 'Items in common', is: 'number', value: (pair) => pair.items },
            {
              title: 'Same decision',
              is: 'number',
              value: (pair) => pair.percent,
              cell: (pair) => `${percent(pair.percent)}%`,
            },
            {
              title: 'Cohen’s kappa',
              is: 'number',
              value: ({ kappa }) => kappa,
              cell: ({ kappa }) => coefficient(kappa),
            },
          ]}
        />
      )}
    </Card>
  );
}

function People({ dataset, reviewers }: Pick<ReviewAgreement, 'reviewers'> & { dataset: string }) {
  return (
    <Table
      label="Reviewers"
      rows={reviewers}
      rowId={({ name }) => name}
      sortable
      columns={[
        { title: 'Name', is: 'name', value: ({ name }) => name },
        { title: 'Accepted', is: 'number', value: ({ accept }) => accept },
        { title: 'Rejected', is: 'number', value: ({ reject }) => reject },
        { title: 'Flagged', is: 'number', value: ({ flag }) => flag },
        {
          title: 'Blind answers that match the key',
          is: 'number',
          cell: ({ blind, blindMatches }) => (blind ? `${blindMatches} of ${blind}` : <small>no blind pass</small>),
        },
        {
          is: 'number',
          cell: ({ name }) => (
            <IconButton icon={Download} label={`Export ${name}’s review`} onClick={() => exportFor(dataset, name)} />
          ),
        },
      ]}
    />
  );
}

export function AgreementTab({ dataset }: { dataset: CuratedDataset }) {
  const { name, items, states, lastChange } = dataset;
  const packs = useReviewPacks(dataset);
  const { data: people = [] } = useApi('packs.reviewers', { dataset: name });
  const { choose, dialog } = useMerge(name);
  const { data: merges = [] } = useApi('merge.list', { dataset: name });
  const actions = (
    <>
      <Button icon={Download} disabled={states.unreviewed === items && !lastChange} onClick={() => exportFor(name)}>
        Export all…
      </Button>
      {packs.button}
      <Button look="primary" icon={Merge} onClick={choose}>
        Merge a file…
      </Button>
    </>
  );
  return (
    <>
      <Loaded query={useApi('curation.agreement', { dataset: name })}>
        {(agreement) =>
          agreement.reviewers.length + merges.length + people.length === 0 ? (
            <Empty icon={Users} title="Nobody has decided on an item yet" action={actions}>
              Give each reviewer a pack, which opens in a browser, or have them export a file from their own FrameJudge.
              Merging the files brings in their decisions and edits, and lists where they disagree.
            </Empty>
          ) : (
            <div className="page" ref={scrolls}>
              {states.disputed > 0 && (
                <Notice
                  tone="warning"
                  action={
                    <Button onClick={() => go('curate', name, { tab: 'review', state: 'disputed' })}>
                      Settle them
                    </Button>
                  }
                >
                  The reviewers disagree on {count(states.disputed, 'item')}. A decision on a disputed item overrules
                  theirs.
                </Notice>
              )}
              <Card title="Reviewers" controls={actions}>
                {agreement.reviewers.length ? (
                  <People dataset={name} reviewers={agreement.reviewers} />
                ) : (
                  <p className="padded muted">No review has come in yet.</p>
                )}
              </Card>
              <ReviewPacks dataset={name} people={people} />
              <Agreement {...agreement} />
              <PastMerges dataset={name} merges={merges} />
            </div>
          )
        }
      </Loaded>
      {dialog}
      {packs.dialog}
    </>
  );
}
