// Shows what an import understood of a table, for the user to correct before anything is stored.
import { type KeyboardEvent, useEffect, useState } from 'react';
import { create } from 'zustand';
import type { ArenaImport } from '../../../../shared/arena/api';
import type { ImportPreview, ImportReport } from '../../../../shared/datasets';
import { type Problem, toErrorData } from '../../../../shared/errors';
import { previewSummary, updateText } from '../../../../shared/import-preview';
import { count, fileName } from '../../../../shared/text';
import { useApi } from '../../../api/queries';
import { call, Declined } from '../../../api/transport';
import { Button } from '../../../ui/Button';
import { Dialog } from '../../../ui/Dialog';
import { useDraft, usePerson } from '../../../ui/drafts';
import { Notice } from '../../../ui/states';
import { type Choices, Columns, ReadingFields } from './Columns';
import { SampleItems } from './SampleItems';
import { SaveBenchmark } from './SaveBenchmark';
import './import.css';

type Imported = ImportReport | ArenaImport;

const FINDINGS_SHOWN = 3;
const TYPING_MS = 200;

const useRequest = create<{ open?: { first: ImportPreview; resolve(report?: Imported): void } }>(() => ({}));

/** Undefined if the user cancels. */
export const confirmImport = (first: ImportPreview): Promise<Imported | undefined> =>
  new Promise((resolve) => useRequest.setState({ open: { first, resolve } }));

/** The latest preview that could be made, and whether it is that of `choices`. */
function usePreview(first: ImportPreview, choices: Choices) {
  const wanted = JSON.stringify(choices);
  const [asked, setAsked] = useState(wanted);
  useEffect(() => {
    const timer = setTimeout(setAsked, TYPING_MS, wanted);
    return () => clearTimeout(timer);
  }, [wanted]);
  const isFirst = asked === JSON.stringify(first.choices);
  const query = useApi('datasets.preview', JSON.parse(asked), { enabled: !isFirst });
  const current = isFirst ? first : query.isFetching ? undefined : query.data;
  const [last, setLast] = useState(first);
  if (current && current !== last) setLast(current);
  return { preview: current ?? last, isCurrent: current !== undefined && asked === wanted, error: query.error };
}

function Findings({ preview: { findings, file, needs } }: { preview: ImportPreview }) {
  const rest = findings.length - FINDINGS_SHOWN;
  return (
    <>
      {findings.slice(0, FINDINGS_SHOWN).map(({ severity, message, brief = message }) => (
        <Notice key={message} tone={severity}>
          {brief
            .replace(`${file}, `, '')
            .replace(`${file}: `, '')
            .replace(/^./, (initial) => initial.toUpperCase())}
        </Notice>
      ))}
      {rest > 0 && (
        <small>
          {count(rest, 'more problem')}
          {needs ? '.' : ' will be listed on the dataset’s page.'}
        </small>
      )}
    </>
  );
}

function Preview({ first, onDone }: { first: ImportPreview; onDone(report?: Imported): void }) {
  const [choices, setChoices, discard] = useDraft<Choices>(
    `import/${first.choices.path}/${first.choices.name ?? ''}`,
    first.choices,
  );
  const { preview, isCurrent, error } = usePreview(first, choices);
  const [state, setState] = useState<{ busy?: boolean; refusal?: Problem }>({});
  const { name: reviewer } = usePerson();
  const change = (changes: Partial<Choices>) => {
    setState({});
    setChoices({ ...choices, ...changes });
  };
  const finish = async (work: () => Promise<Imported>) => {
    setState({ busy: true });
    try {
      const report = await work();
      discard();
      onDone(report);
    } catch (cause) {
      setState(cause instanceof Declined ? {} : { refusal: toErrorData(cause) });
    }
  };
  const importTable = () =>
    finish(async () => {
      const report = await call('datasets.import', choices);
      // Their keys have been seen here, so they can no longer be answered blind.
      for (const { item } of report.onlyResults ? [] : preview.sample)
        await call('curation.shown', { dataset: report.dataset.name, item: item.id, reviewer });
      return report;
    });
  const canImport = isCurrent && preview.needs === null;
  const isDoubtful = preview.needs === null && preview.findings.some(({ severity }) => severity === 'error');
  const onEnter = (event: KeyboardEvent) => {
    const target = event.target as Element;
    // React passes events up out of a dialog that was opened from this one.
    if (!event.currentTarget.contains(target) || target.matches('button, summary') || event.nativeEvent.isComposing)
      return;
    event.preventDefault();
    if (canImport && !isDoubtful && !state.busy) void importTable();
  };
  const footer = (
    <>
      <SaveBenchmark choices={choices} preview={preview} disabled={!canImport} />
      <span className="grow" />
      {first.has_videos && (
        <Button onClick={() => finish(() => call('arena.import', { path: choices.path, confirm: true }))}>
          Import only the videos
        </Button>
      )}
      <Button onClick={() => onDone()}>Cancel</Button>
      <Button
        look={isDoubtful ? undefined : 'primary'}
        autoFocus={!isDoubtful}
        disabled={!canImport}
        busy={state.busy}
        onClick={importTable}
      >
        {isDoubtful ? 'Import anyway' : 'Import'}
      </Button>
    </>
  );
  const problem = state.refusal ?? error;
  return (
    <Dialog
      wide
      title={`Import ${fileName(preview.file ?? choices.path)}`}
      onClose={() => onDone()}
      footer={footer}
      keys={{ Enter: onEnter }}
    >
      <div className="import-preview" aria-busy={!isCurrent && !error}>
        <div className="stack">
          <ReadingFields {...{ first, preview, choices }} onChange={change} />
          <Columns {...{ preview, choices }} onChange={change} />
        </div>
        <section className="stack" aria-label="What will be imported">
          {problem ? <Notice tone="error" problem={problem} /> : null}
          {!error && (
            <>
              {preview.items > 0 && <b role="status">{previewSummary(preview)}</b>}
              {preview.results.map(({ model, replies }) => (
                <p key={model}>
                  With {count(replies, 'reply', 'replies')} of {model}.
                </p>
              ))}
              {preview.updates && (
                <Notice tone={preview.updates.removed ? 'warning' : 'info'}>{updateText(preview.updates)}</Notice>
              )}
              <Findings preview={preview} />
              <SampleItems preview={preview} />
            </>
          )}
        </section>
      </div>
    </Dialog>
  );
}

export function ImportDialog() {
  const { open } = useRequest();
  if (!open) return null;
  const done = (report?: Imported) => {
    useRequest.setState({ open: undefined });
    open.resolve(report);
  };
  return <Preview key={open.first.choices.path} first={open.first} onDone={done} />;
}
