// Small pieces that the Make tab's forms share.
import type { ReactNode } from 'react';
import { importedText } from '../../../../shared/curation/making';
import { call } from '../../../api/transport';
import { Button } from '../../../ui/Button';
import { toastFaults } from '../../../ui/faults';
import { choosePath } from '../../../ui/PathChooser';
import { readingFile } from '../../../ui/read-choices';
import { Notice } from '../../../ui/states';
import { toast } from '../../../ui/toasts';
import { TimeField, type TimeProps } from '../TimeField';
import { playhead } from './state';

export const PlayheadField = (field: TimeProps) => (
  <TimeField {...field} onPlayhead={() => field.onChange(playhead())} />
);

export function Clashes({ clashes, discard }: { clashes: string[]; discard(): void }) {
  if (clashes.length === 0) return null;
  return (
    <Notice tone="warning">
      Since you began typing, this has been changed to {clashes.map((clash) => `“${clash}”`).join(' and ')}. Saving
      replaces that with yours.
      <span className="row remedies">
        <Button onClick={discard}>Discard mine</Button>
      </span>
    </Notice>
  );
}

export function Step({ title, note, children }: { title: string; note?: ReactNode; children: ReactNode }) {
  return (
    <section className="make-step" aria-label={title}>
      <header className="row">
        <h2 className="grow">{title}</h2>
        {note}
      </header>
      {children}
    </section>
  );
}

/** Asks for a file of episodes, actions or records, and reads it. */
export async function importNotes(title: string, dataset: string, media?: string): Promise<void> {
  const path = await choosePath({ title, kind: 'file' });
  if (!path) return;
  const report = await readingFile(path, () => call('make.import', { dataset, path, media }));
  if (!report) return;
  toast(importedText(report));
  toastFaults(report.faults);
}
