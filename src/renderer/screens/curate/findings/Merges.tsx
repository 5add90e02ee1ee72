// A merge of a reviewer's file: what it would do, before it is made, and the way to take it back afterwards.

import { ArrowRight, Merge, Undo2 } from 'lucide-react';
import { useState } from 'react';
import type { FilePreview, MergePreview, PastMerge } from '../../../../shared/curation/merge-api';
import { matchText, outcomeText, saidText } from '../../../../shared/curation/merge-text';
import { count, timeText } from '../../../../shared/text';
import { call } from '../../../api/transport';
import { Button } from '../../../ui/Button';
import { Card } from '../../../ui/Card';
import { Dialog } from '../../../ui/Dialog';
import { usePerson } from '../../../ui/drafts';
import { choosePath } from '../../../ui/PathChooser';
import { readingFile } from '../../../ui/read-choices';
import { Notice } from '../../../ui/states';
import { Table } from '../../../ui/Table';
import { announceMerge, unmerge } from '../actions';
import { StateMark } from '../StateMark';
import './findings.css';

const SHOWN_CHANGES = 100;
const SHOWN_WARNINGS = 3;

function Changes({ changes, changed }: FilePreview) {
  return (
    <>
      <Table
        label="What would change"
        className="card merge-changes"
        rows={changes}
        rowId={({ item }) => item}
        columns={[
          {
            title: 'Item',
            is: 'name',
            cellHint: ({ question }) => question,
            cell: ({ question, item, theirs }) => (
              <>
                <span className="truncate">{question}</span>
                <small className="truncate">{theirs ? `${item} (in the file: ${theirs})` : item}</small>
              </>
            ),
          },
          { title: 'In the file', cell: saidText },
          {
            title: 'State',
            cell: ({ before, after }) => (
              <span className="row">
                {before !== after && (
                  <>
                    <StateMark state={before} />
                    <ArrowRight size={12} role="img" aria-label="becomes" />
                  </>
                )}
                <StateMark state={after} named />
              </span>
            ),
          },
        ]}
      />
      {changed > changes.length && <small>And {count(changed - changes.length, 'more item')}.</small>}
    </>
  );
}

function Preview({ dataset, preview, onClose }: { dataset: string; preview: MergePreview; onClose(): void }) {
  const { warnings } = preview;
  const file = preview.files[0] as FilePreview;
  const reviewer = usePerson().name || undefined;
  const merge = async () => {
    const report = await call('curation.merge', { dataset, paths: [file.path], reviewer });
    onClose();
    await announceMerge(dataset, report);
  };
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button look="primary" icon={Merge} disabled={file.changed === 0} onClick={merge}>
        Merge
      </Button>
    </>
  );
  return (
    <Dialog wide title={`Merge ${file.path.split(/[\\/]/).at(-1)}`} footer={footer} onClose={onClose}>
      <p>
        {matchText(file)}
        <br />
        {outcomeText(file)}
      </p>
      {file.byId > 0 && (
        <Notice tone="info">
          Nothing in the file confirms an item that is matched by its id alone. Check the questions below, or add the
          columns question and media.
        </Notice>
      )}
      {warnings.slice(0, SHOWN_WARNINGS).map((warning) => (
        <Notice key={warning} tone="warning">
          {warning.replace(`${file.path}: `, '').replace(`${file.path}, l`, 'L')}
        </Notice>
      ))}
      {warnings.length > SHOWN_WARNINGS && (
        <small>And {count(warnings.length - SHOWN_WARNINGS, 'more warning')}.</small>
      )}
      {file.changed > 0 && <Changes {...file} />}
    </Dialog>
  );
}

/** `choose` asks for a file, and `dialog` then shows what merging it would do. */
export function useMerge(dataset: string) {
  const [preview, setPreview] = useState<MergePreview>();
  const choose = async () => {
    const path = await choosePath({ title: 'Choose a reviewer’s file', kind: 'file' });
    if (!path) return;
    const read = () => call('merge.preview', { dataset, paths: [path], limit: SHOWN_CHANGES });
    setPreview(await readingFile(path, read));
  };
  const dialog = preview && <Preview dataset={dataset} preview={preview} onClose={() => setPreview(undefined)} />;
  return { choose, dialog };
}

export function PastMerges({ dataset, merges }: { dataset: string; merges: PastMerge[] }) {
  if (merges.length === 0) return null;
  return (
    <Card title="Merged files" about="Taking one out keeps the work that was done since">
      <Table
        label="Merged files"
        rows={merges}
        rowId={({ change }) => change}
        columns={[
          { title: 'File', is: 'name', value: ({ file }) => file },
          { title: 'Reviewers', value: ({ reviewers }) => reviewers.join(', ') },
          { title: 'Merged', cell: ({ at }) => timeText(at) },
          { title: 'Reviews', is: 'number', value: ({ reviews }) => reviews },
          { title: 'Edits', is: 'number', value: ({ edits }) => edits },
          {
            is: 'number',
            cell: ({ file, change }) => (
              <Button icon={Undo2} aria-label={`Take out ${file}`} onClick={() => unmerge(dataset, change)}>
                Take out
              </Button>
            ),
          },
        ]}
      />
    </Card>
  );
}
