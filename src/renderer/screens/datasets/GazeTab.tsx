import { Eye, VideoOff } from 'lucide-react';
import { useState } from 'react';
import type { DatasetSummary } from '../../../shared/datasets';
import type { GazeTrack } from '../../../shared/gaze';
import type { TimedItem } from '../../../shared/gaze-api';
import type { GazeSource } from '../../../shared/requests';
import { runLabel } from '../../../shared/runs';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { href, setParams, useRoute } from '../../app/route';
import type { Lane, Span } from '../../player/Lanes';
import { Player } from '../../player/Player';
import { Button } from '../../ui/Button';
import { SelectField } from '../../ui/fields';
import { Name } from '../../ui/Name';
import { OutcomeMark } from '../../ui/Outcome';
import { PagedList } from '../../ui/PagedList';
import { choosePath } from '../../ui/PathChooser';
import { scrolls } from '../../ui/scrolling';
import { Empty, Loaded, Notice } from '../../ui/states';
import { toast } from '../../ui/toasts';
import { GazeRenders } from './GazeRenders';
import { GazeSettings } from './GazeSettings';

function lanesOf(
  track: GazeTrack | undefined,
  items: TimedItem[],
  chosen: string | undefined,
  onChoose: (id: string) => void,
): Lane[] {
  const fixations = (track?.fixations ?? []).map(
    ({ start, end }): Span => ({
      id: String(start),
      start,
      end,
      at: start,
      title: `Fixation from ${start.toFixed(1)} to ${end.toFixed(1)} s`,
    }),
  );
  const toSpan = ({ id, question, start, end, testPoint, outcome }: TimedItem): Span => ({
    id,
    start: testPoint ? (end ?? 0) : start,
    end: end ?? Number.POSITIVE_INFINITY,
    at: end ?? 0,
    current: id === chosen,
    onChoose: () => onChoose(id),
    title: `${question} (at ${end ?? 0} s${outcome ? `, ${outcome}` : ''})`,
    tone: outcome ?? undefined,
    mark: testPoint && (outcome ? <OutcomeMark outcome={outcome} /> : <span className="outcome" />),
  });
  const tasks = [...Map.groupBy(items, ({ task }) => task)].map(([task, items]) => ({
    name: task.replaceAll('_', ' '),
    spans: items.map(toSpan),
  }));
  return [...(track ? [{ name: 'fixations', spans: fixations }] : []), ...tasks];
}

function GazeView({ dataset, media }: { dataset: string; media: number }) {
  const runs = useApi('runs.list', { dataset }).data ?? [];
  const run = useRoute((route) => route.params.run) ?? runs[0]?.id.toString();
  const video = useApi('gaze.video', { dataset, media, run: run ? Number(run) : undefined }, { keep: true });
  const [draft, setDraft] = useState<GazeSource>();
  const [chosen, setChosen] = useState<string>();
  const track = useApi('gaze.track', { media, source: draft }, { keep: true });
  const source = draft ?? video.data?.source;
  const shown = (!track.error && track.data) || undefined;
  const item = video.data?.items.find(({ id }) => id === chosen);

  const chooseFile = async () => {
    const path = await choosePath({ title: 'Choose the raw gaze for this video', kind: 'file' });
    if (path) setDraft({ path });
  };
  const save = async () => {
    await call('gaze.attach', { dataset, media, source: draft ?? null });
    setDraft(undefined);
    toast('Saved. Runs with gaze will draw it this way.');
  };
  return (
    <Loaded query={video}>
      {({ name, items }) => (
        <div className="result gaze-view">
          <div className="result-media">
            <Player
              clips={[{ name, mediaId: media, kind: 'video', gaze: shown ?? null }]}
              lanes={lanesOf(shown, items, chosen, setChosen)}
            />
          </div>
          <div className="result-text" ref={scrolls}>
            <div className="row">
              <h3 className="grow truncate" title={source?.path}>
                {source ? source.path.split(/[\\/]/).at(-1) : 'No raw gaze'}
              </h3>
              <Button onClick={chooseFile}>Choose gaze…</Button>
            </div>
            {!source && (
              <small>EGTEA, Ego4D, EgoExoLearn, HoloAssist, Pupil Labs, mobileGazeMapping, or any table.</small>
            )}
            {shown && (
              <small>
                {shown.format} · {shown.points.filter(Boolean).length} of {count(shown.points.length, 'frame')} ·{' '}
                {count(shown.fixations.length, 'fixation')}
              </small>
            )}
            {track.error && <Notice tone="error" problem={track.error} />}
            {shown?.warnings.map((warning) => (
              <Notice key={warning} tone="warning">
                {warning}
              </Notice>
            ))}
            {source && <GazeSettings source={source} onChange={setDraft} />}
            {draft ? (
              <div className="row unsaved">
                <Button look="primary" disabled={!shown} onClick={save}>
                  Save
                </Button>
                <Button onClick={() => setDraft(undefined)}>Discard</Button>
              </div>
            ) : (
              source && <GazeRenders dataset={dataset} media={media} />
            )}
            {runs.length > 0 && (
              <SelectField
                label="Outcomes of"
                value={run}
                choices={runs.map((run) => ({ value: String(run.id), label: runLabel(run) }))}
                onChange={(value) => setParams({ run: value })}
              />
            )}
            {item && (
              <p>
                <a
                  href={
                    item.outcome
                      ? href('runs', run, { tab: 'results', item: item.id })
                      : href('datasets', dataset, { item: item.id })
                  }
                >
                  {item.question}
                </a>
              </p>
            )}
          </div>
        </div>
      )}
    </Loaded>
  );
}

export function GazeTab({ dataset: { name } }: { dataset: DatasetSummary }) {
  const media = useRoute((route) => route.params.media);
  return (
    <div className="split narrow">
      <aside>
        <PagedList
          label="Videos"
          method="gaze.videos"
          input={{ dataset: name }}
          rowHeight={44}
          selection={{ id: media, idOf: (row) => String(row.id), onSelect: (id) => setParams({ media: id }) }}
          empty={<Empty title="No videos">Gaze goes with videos, and this dataset has only pictures.</Empty>}
        >
          {(row) => (
            <>
              <span className="grow">
                <span>
                  <Name>{row.name}</Name>
                </span>
              </span>
              {row.overlayVideo && <span className="tag">overlay</span>}
              {row.gaze && <Eye size={14} className="muted" role="img" aria-label="Has raw gaze" />}
              {row.missing && <VideoOff size={14} className="muted" role="img" aria-label="Video missing" />}
            </>
          )}
        </PagedList>
      </aside>
      <article>{media && <GazeView key={media} dataset={name} media={Number(media)} />}</article>
    </div>
  );
}
