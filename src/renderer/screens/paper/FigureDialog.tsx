// A figure of the starred items, or of the one on screen. The preview is the SVG that would be saved.
import { Download, Star } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { Input, Outputs } from '../../../shared/api';
import type { ReaderName } from '../../../shared/outcomes';
import {
  DEFAULT_LINES,
  FIGURE_FORMATS,
  type FigureFormat,
  type FigureItem,
  MOST_FRAMES,
  MOST_ITEMS,
} from '../../../shared/paper/figure';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { download } from '../../ui/download';
import { useDraft } from '../../ui/drafts';
import { Checkbox, NumberField, SelectField } from '../../ui/fields';
import { Menu } from '../../ui/Menu';
import { scrolls } from '../../ui/scrolling';
import { Empty, Loaded, Notice } from '../../ui/states';
import { useKeyShown } from '../../ui/useKeyShown';
import { FramePicks } from './FramePicks';
import { RunPicks } from './RunPicks';
import './paper.css';

type Style = Pick<Input<'paper.figure'>, 'width' | 'frames' | 'lines' | 'replies' | 'pair'>;
type Figure = Outputs['paper.figure'];

const WIDTHS = [
  { value: 'column', label: 'Column (3.25 in)' },
  { value: '5.5in', label: 'One-column page (5.5 in)' },
  { value: 'page', label: 'Page (6.875 in)' },
];
const TYPES: Record<FigureFormat, string> = { pdf: 'application/pdf', svg: 'image/svg+xml', png: 'image/png' };
/** CSS pixels to the point: half as large again as in print, since 7.5-point text is hard to read on a screen. */
const ZOOM = 2;
/** How many of the starred items are ticked at first. */
const FIRST_ITEMS = 6;

const blobOf = ({ base64 }: Figure, format: FigureFormat): Blob =>
  new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], { type: TYPES[format] });

function Preview({ figure }: { figure: Figure }) {
  const [address, setAddress] = useState<string>();
  useKeyShown(...figure.items.map((item) => ({ item, mediaId: item.mediaId })));
  useEffect(() => {
    const own = URL.createObjectURL(blobOf(figure, 'svg'));
    setAddress(own);
    return () => URL.revokeObjectURL(own);
  }, [figure]);
  return address && <img src={address} alt="The figure" style={{ width: ZOOM * figure.width }} />;
}

interface Props {
  dataset: string;
  /** The runs to begin with. */
  first: number[];
  /** The item on screen, which is the figure while none is starred. */
  item?: string;
  reader?: ReaderName;
  onClose(): void;
}

export function FigureDialog({ dataset, first, item, reader, onClose }: Props) {
  const [runs, setRuns] = useState(first);
  const [ticked, setTicked] = useState<string[]>();
  const [style, setStyle] = useDraft<Style>('paper-figure', {});
  const [at, setAt, resetTimes] = useDraft<Record<string, number[]>>('paper-frames', {}, dataset);
  const all = useApi('runs.list', { dataset }).data?.filter(({ overall }) => overall.total > 0) ?? [];
  const offered = useApi('paper.items', { runs, item, reader }, { keep: true });
  const candidates: (FigureItem & { isStarred: boolean })[] = offered.data ?? [];
  const starred = candidates.filter(({ isStarred }) => isStarred);
  const usual = (starred.length ? starred.slice(0, FIRST_ITEMS) : candidates).map(({ id }) => id);
  const items = ticked?.filter((id) => candidates.some((other) => other.id === id)) ?? usual;
  const request = { ...style, runs, items, reader, at };
  const query = useApi('paper.figure', { ...request, format: 'svg' }, { keep: true, enabled: items.length > 0 });
  const figure = items.length && !query.error ? query.data : undefined;
  const change = (changes: Style) => setStyle({ ...style, ...changes });
  const number = (name: 'frames' | 'lines', max: number) => ({
    ...{ min: 1, max, value: style[name] ?? null },
    onChange: (value: number | null) =>
      change({ [name]: value ? Math.min(max, Math.max(1, Math.round(value))) : undefined }),
  });
  const saves = FIGURE_FORMATS.map((format) => ({
    label: `Figure as ${format.toUpperCase()}`,
    run: async () =>
      download(`${dataset}-figure.${format}`, blobOf(await call('paper.figure', { ...request, format }), format)),
  }));
  const footer = figure && (
    <>
      <small className="grow">
        {(figure.width / 72).toFixed(2)} × {(figure.height / 72).toFixed(2)} in
      </small>
      <Menu label="Save" icon={Download} look="primary" choices={saves} />
    </>
  );
  return (
    <Dialog wide title="Figure for a paper" onClose={onClose} footer={footer}>
      <div className="paper with-frames">
        <div className="paper-form" ref={scrolls}>
          <SelectField
            label="Width"
            value={style.width ?? 'column'}
            choices={WIDTHS}
            onChange={(width) => change({ width })}
          />
          <div className="fields">
            <NumberField label="Frames" placeholder="To fit" {...number('frames', MOST_FRAMES)} />
            <NumberField label="Reply lines" placeholder={String(DEFAULT_LINES)} {...number('lines', 100)} />
          </div>
          <div className="paper-picks">
            <Checkbox checked={Boolean(style.replies)} onChange={(replies) => change({ replies })}>
              The models’ own words
            </Checkbox>
            <Checkbox checked={style.pair !== false} onChange={(pair) => change({ pair })}>
              Conflicting pairs
            </Checkbox>
          </div>
          {candidates.length > 0 && (
            <fieldset className="paper-picks">
              <legend>Items</legend>
              {candidates.map(({ id, question, isStarred }) => (
                <Checkbox
                  key={id}
                  checked={items.includes(id)}
                  disabled={items.length >= MOST_ITEMS && !items.includes(id)}
                  onChange={(isOn) => setTicked(isOn ? [...items, id] : items.filter((other) => other !== id))}
                >
                  <span className="truncate" title={question}>
                    {question}
                  </span>
                  <small className="truncate">{isStarred ? `★ ${id}` : id}</small>
                </Checkbox>
              ))}
            </fieldset>
          )}
          <RunPicks runs={all.toReversed()} chosen={runs} onChange={setRuns} />
        </div>
        <div className="paper-figure" ref={scrolls} aria-busy={query.isFetching}>
          {figure?.warnings.map((warning) => (
            <Notice key={warning} tone="warning">
              {warning}
            </Notice>
          ))}
          {items.length ? (
            <Loaded query={query}>{(loaded) => <Preview figure={loaded} />}</Loaded>
          ) : (
            <Loaded query={offered}>
              {() => (
                <Empty icon={Star} title="No item is chosen">
                  {candidates.length
                    ? 'Tick one on the left.'
                    : 'Star items on a run’s Results tab, and they appear here.'}
                </Empty>
              )}
            </Loaded>
          )}
        </div>
        <div className="paper-form" ref={scrolls}>
          {figure?.strips.map((strip) => (
            <FramePicks
              key={strip.key}
              strip={strip}
              chosen={(query.isPlaceholderData && at[strip.key]) || strip.chosen}
              onChange={(times) => setAt({ ...at, [strip.key]: times })}
            />
          ))}
          {Object.keys(at).length > 0 && <Button onClick={resetTimes}>Reset the chosen frames</Button>}
        </div>
      </div>
    </Dialog>
  );
}
