import { Download, Equal, type LucideIcon, Minus, TrendingDown, TrendingUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { VERDICTS } from '../../../shared/compare/measures';
import { type Canvas, PAPER_WIDTH } from '../../../shared/compare/plots';
import { ON_PAPER } from '../../../shared/plot-style';
import type { Verdict } from '../../../shared/stats/compare';
import type { Table, TableFormat } from '../../../shared/tables';
import { href, type Params, useRoute } from '../../app/route';
import { plotSaves, tableSaves } from '../../ui/download';
import { Menu } from '../../ui/Menu';

/** The address of this comparison with some of its parameters changed. Filters of the flipped items start afresh. */
export function useLink(): (changes: Params) => string {
  const { id, params } = useRoute();
  const { base, runs, reader, by, measure } = params;
  return (changes) => href('compare', id, { base, runs, reader, by, measure, ...changes });
}

interface Saves {
  /** The name of the saved files. */
  file: string;
  table(format: TableFormat): Table;
  plot?(canvas: Canvas): Element;
}

export function Card({
  title,
  about,
  controls,
  children,
  file,
  table,
  plot,
}: Saves & { title: string; about?: string; controls?: ReactNode; children: ReactNode }) {
  const pictures = plot ? plotSaves(file, () => plot({ width: PAPER_WIDTH, palette: ON_PAPER })) : [];
  return (
    <section className="card" aria-label={title}>
      <header>
        <h2 className="truncate">{title}</h2>
        <small className="grow truncate" title={about}>
          {about}
        </small>
        {controls}
        <Menu label="Save" icon={Download} look="quiet" choices={[...pictures, ...tableSaves(file, table)]} />
      </header>
      {children}
    </section>
  );
}

const LOOKS: Record<Verdict, [LucideIcon, string]> = {
  better: [TrendingUp, 'good'],
  worse: [TrendingDown, 'bad'],
  unclear: [Equal, ''],
  'too-few-videos': [Minus, 'warns'],
};

export function VerdictTag({ verdict, title, children }: { verdict: Verdict; title?: string; children?: ReactNode }) {
  const [Icon, tone] = LOOKS[verdict];
  return (
    <span className={`tag verdict ${tone}`} title={title}>
      <Icon size={12} aria-hidden={children === undefined} aria-label={VERDICTS[verdict]} />
      {children ?? VERDICTS[verdict]}
    </span>
  );
}
