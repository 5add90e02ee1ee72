import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Canvas, ON_PAPER, PAPER_WIDTH } from '../../shared/plot-style';
import type { Table, TableFormat } from '../../shared/tables';
import { plotSaves, tableSaves } from './download';
import { Menu } from './Menu';

export interface Saves {
  /** The name of the saved files. */
  file: string;
  table?(format: TableFormat): Table | Promise<Table>;
  /** For the table's caption. */
  notes?: string[];
  plot?(canvas: Canvas): Element;
}

export function SaveMenu({ file, table, notes, plot }: Saves) {
  const choices = [
    ...(plot ? plotSaves(file, () => plot({ width: PAPER_WIDTH, palette: ON_PAPER })) : []),
    ...(table ? tableSaves(file, table, notes) : []),
  ];
  return <Menu label="Save" icon={Download} look="quiet" choices={choices} />;
}

interface Props {
  title: string;
  /** How to read it. */
  about?: ReactNode;
  controls?: ReactNode;
  saves?: Saves;
  className?: string;
  children?: ReactNode;
}

/** A titled table or plot. */
export function Card({ title, about, controls, saves, className = '', children }: Props) {
  return (
    <section className={`card ${className}`} aria-label={title}>
      <header>
        <h2 className="truncate" title={title}>
          {title}
        </h2>
        <small className="grow">{about}</small>
        {controls}
        {saves && <SaveMenu {...saves} />}
      </header>
      {children}
    </section>
  );
}
