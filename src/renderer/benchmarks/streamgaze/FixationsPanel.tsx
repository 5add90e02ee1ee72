// A video's raw gaze, and the thresholds that turn it into episodes.

import { ScanEye } from 'lucide-react';
import { useState } from 'react';
import { THRESHOLDS } from '../../../shared/benchmarks/streamgaze';
import type { Thresholds } from '../../../shared/benchmarks/streamgaze-schemas';
import type { GazeTrack } from '../../../shared/gaze';
import type { GazeSource } from '../../../shared/requests';
import { count } from '../../../shared/text';
import { call } from '../../api/transport';
import { Step } from '../../screens/curate/make/parts';
import { type PanelProps, saveThen, useFields } from '../../screens/curate/make/state';
import { GazeSettings } from '../../screens/datasets/GazeSettings';
import { Button } from '../../ui/Button';
import { toastFaults } from '../../ui/faults';
import { NumberField } from '../../ui/fields';
import { choosePath } from '../../ui/PathChooser';
import { Rendering, unlessCancelled } from '../../ui/Rendering';
import { Notice } from '../../ui/states';
import { toast } from '../../ui/toasts';

const WARNINGS_SHOWN = 3;
const LABELS: Record<keyof Thresholds, string> = {
  radius: 'Radius (0 to 1)',
  minSeconds: 'Shortest (s)',
  blinkSeconds: 'Longest blink (s)',
  darkBelow: 'Dark below (of 255)',
  mergeSeconds: 'Merge within (s)',
  mergeDistance: 'Merge within (0 to 1)',
  sceneChange: 'Scene change (0 to 1)',
};

/** `shown` are the warnings that the panel already shows. */
function Finder({ dataset, medium, shown }: PanelProps & { shown: string[] }) {
  const { draft, change } = useFields<Partial<Thresholds>>('thresholds', {}, dataset);
  const [warnings, setWarnings] = useState<string[]>([]);
  const find = async (media?: string) => {
    const found = await unlessCancelled(call('make.fixations', { dataset, media, thresholds: draft }));
    if (!found) return;
    const total = (field: 'episodes' | 'kept') => found.videos.reduce((sum, video) => sum + video[field], 0);
    toast(
      `Found ${count(total('episodes'), 'episode')}${total('kept') ? `, of which ${total('kept')} had objects and stay as they were` : ''}.`,
    );
    toastFaults(found.failures);
    setWarnings(found.warnings.filter((warning) => !shown.includes(warning)));
  };
  const dropped = (why: string | undefined) => medium.fixations.filter((fixation) => fixation.dropped === why).length;
  return (
    <Step title="Fixations">
      {medium.fixations.length > 0 && (
        <p className="muted">
          {count(dropped(undefined), 'fixation')} in {count(medium.episodes.length, 'episode')}. Dropped:{' '}
          {dropped('dark')} in the dark, {dropped('scene change')} across a scene change.
        </p>
      )}
      <Rendering>
        <div className="row">
          <Button look="primary" icon={ScanEye} disabled={!medium.gaze} onClick={() => find(medium.name)}>
            Find fixations
          </Button>
          <Button onClick={() => find()}>In every video</Button>
        </div>
      </Rendering>
      {warnings.slice(0, WARNINGS_SHOWN).map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {warnings.length > WARNINGS_SHOWN && <small>And {count(warnings.length - WARNINGS_SHOWN, 'other')}.</small>}
      <details open={warnings.length > 0}>
        <summary>Thresholds</summary>
        <div className="pairs">
          {(Object.keys(LABELS) as (keyof Thresholds)[]).map((name) => (
            <NumberField
              key={name}
              label={LABELS[name]}
              placeholder={String(THRESHOLDS[name])}
              min={0}
              step="any"
              value={draft[name] ?? null}
              onChange={(value) => change({ [name]: value ?? undefined })}
            />
          ))}
        </div>
      </details>
    </Step>
  );
}

interface Props extends PanelProps {
  /** Of the draft, if there is one. */
  track: { data: GazeTrack | null | undefined; error: Error | null };
  draft: GazeSource | undefined;
  onDraft(source: GazeSource | undefined): void;
}

export function FixationsPanel({ track, draft, onDraft, ...props }: Props) {
  const { dataset, medium } = props;
  const source = draft ?? medium.gazeSource;
  const choose = async () => {
    const path = await choosePath({ title: 'Choose the raw gaze for this video', kind: 'file' });
    if (path) onDraft({ path });
  };
  const save = () => saveThen(call('gaze.attach', { dataset, media: medium.id, source }), () => onDraft(undefined));
  return (
    <>
      <Step
        title="Raw gaze"
        note={
          <Button look={source ? undefined : 'primary'} onClick={choose}>
            Choose gaze…
          </Button>
        }
      >
        <small className="truncate" title={source?.path}>
          {source
            ? [source.path.split(/[\\/]/).at(-1), !track.error && track.data?.format].filter(Boolean).join(' · ')
            : 'None yet. Choose the eye tracker’s file.'}
        </small>
        {track.error && <Notice tone="error" problem={track.error} />}
        {!track.error &&
          track.data?.warnings.map((warning) => (
            <Notice key={warning} tone="warning">
              {warning}
            </Notice>
          ))}
        {source && (
          <details open={draft !== undefined}>
            <summary>How it is read</summary>
            <div className="stack">
              <GazeSettings source={source} onChange={onDraft} />
            </div>
          </details>
        )}
        {draft && (
          <div className="row">
            <Button look="primary" disabled={Boolean(track.error)} onClick={save}>
              Save
            </Button>
            <Button onClick={() => onDraft(undefined)}>Discard</Button>
          </div>
        )}
      </Step>
      {!draft && <Finder {...props} shown={track.data?.warnings ?? []} />}
    </>
  );
}
