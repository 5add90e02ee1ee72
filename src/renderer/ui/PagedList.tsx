// A list of any length: paged in the API, virtual on screen, and stepped through with the arrow keys.
import { useQueries } from '@tanstack/react-query';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, type Ref, useEffect, useImperativeHandle, useRef, useState } from 'react';
import type { Input, Method, Outputs } from '../../shared/api';
import type { Page } from '../../shared/datasets';
import { apiQuery, useApi } from '../api/queries';
import { call } from '../api/transport';
import { useShortcuts } from './keys';
import { Loaded } from './states';
import { attempt } from './toasts';

type Paged = { [M in Method]: Outputs[M] extends Page<unknown> ? M : never }[Method];
type RowOf<M extends Paged> = Outputs[M] extends Page<infer Row> ? Row : never;

const PAGE = 200;
const LARGEST_PAGE = 1000;

export interface ListHandle {
  /** The id of the row after the selected one. */
  next(): Promise<string | undefined>;
}

interface Props<M extends Paged> {
  label: string;
  method: M;
  input: Omit<Input<M>, 'offset' | 'limit'>;
  rowHeight: number;
  /** Makes the rows selectable. With nothing selected, the first row is. */
  selection?: {
    id: string | undefined;
    idOf(row: RowOf<M>): string;
    onSelect(id: string): void;
    /** Where a row is, or would be. Without it, the pages are read until the row is found. */
    indexOf?(id: string): Promise<number>;
  };
  /** A control in front of each row, which cannot sit inside the row's own button. It takes this `tabIndex`. */
  before?(row: RowOf<M>, tabIndex: number): ReactNode;
  handle?: Ref<ListHandle>;
  empty: ReactNode;
  children(row: RowOf<M>): ReactNode;
}

async function readRows<M extends Paged>({ method, input }: Props<M>, offset: number, limit: number) {
  return ((await call(method, { ...input, offset, limit } as Input<M>)) as Page<unknown>).rows as RowOf<M>[];
}

async function findRow<M extends Paged>(props: Props<M>, id: string): Promise<number | undefined> {
  if (props.selection?.indexOf) return props.selection.indexOf(id);
  for (let offset = 0; ; offset += LARGEST_PAGE) {
    const rows = await readRows(props, offset, LARGEST_PAGE);
    const index = rows.findIndex((row) => props.selection?.idOf(row) === id);
    if (index >= 0) return offset + index;
    if (rows.length < LARGEST_PAGE) return undefined;
  }
}

function Rows<M extends Paged>(props: Props<M> & { total: number }) {
  const { label, method, input, rowHeight, selection, total, before, handle, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  /** Where the row with this id was last seen. */
  const cursor = useRef<{ index: number; id?: string }>({ index: 0 });
  const [, setFound] = useState<unknown>();
  const virtual = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  const visible = virtual.getVirtualItems();
  const near = [Math.max(0, cursor.current.index - 1), cursor.current.index + 1, ...visible.map(({ index }) => index)];
  const numbers = [...new Set(near.map((index) => Math.floor(index / PAGE)))];
  const pages = useQueries({
    queries: numbers.map((number) => apiQuery(method, { ...input, offset: number * PAGE, limit: PAGE } as Input<M>)),
  });
  const rows = new Map(
    pages.flatMap(
      ({ data }, at) =>
        (data as Page<RowOf<M>> | undefined)?.rows.map(
          (row, index) => [(numbers[at] as number) * PAGE + index, row] as const,
        ) ?? [],
    ),
  );
  const selected = [...rows].find(([, row]) => selection?.idOf(row) === selection?.id)?.[0];
  const id = selection?.id;
  if (selected !== undefined) cursor.current = { index: selected, id };
  // A link can select a row on a page that has not been read.
  const isLost = id !== undefined && cursor.current.id !== id;
  const finding = useRef<Promise<number | undefined>>(undefined);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the rest of `props` is the same for as long as the list is mounted.
  useEffect(() => {
    if (!isLost) return;
    let isWanted = true;
    finding.current = findRow(props, id).catch(() => undefined);
    void finding.current.then((index = cursor.current.index) => {
      if (!isWanted) return;
      cursor.current = { index, id };
      setFound(cursor.current);
      virtual.scrollToIndex(Math.min(index, total - 1), { align: 'center' });
    });
    return () => {
      isWanted = false;
    };
  }, [isLost, id]);

  const select = (index: number) => {
    const row = rows.get(index);
    if (row) selection?.onSelect(selection.idOf(row));
  };
  useEffect(() => {
    if (selection && selection.id === undefined) select(0);
  });
  useEffect(() => {
    if (selected !== undefined) virtual.scrollToIndex(selected);
  }, [selected, virtual]);
  // The list is one Tab stop, and a focus that is in it follows the selection.
  const stop = visible.some(({ index }) => index === selected) ? selected : virtual.range?.startIndex;
  useEffect(() => {
    if (selected !== undefined && scroller.current?.contains(document.activeElement))
      scroller.current.querySelector<HTMLElement>('[aria-current=true]')?.focus({ preventScroll: true });
  }, [selected]);
  /** A selected row that has left the list, as one does once it is fixed, is followed by the row that took its place. */
  const neighbour = async (by: 1 | -1): Promise<string | undefined> => {
    const index = (isLost ? await finding.current : undefined) ?? cursor.current.index;
    const rowAt = async (at: number) => rows.get(at) ?? (await readRows(props, at, 1))[0];
    const there = await rowAt(index);
    const isThere = there !== undefined && selection?.idOf(there) === id;
    const row = await rowAt(by < 0 ? Math.max(0, index - 1) : isThere ? index + 1 : Math.min(index, total - 1));
    return row && selection?.idOf(row);
  };
  useImperativeHandle(handle, () => ({ next: () => neighbour(1) }));
  const step = (by: 1 | -1) =>
    attempt(async () => {
      const other = await neighbour(by);
      if (other !== undefined) selection?.onSelect(other);
    });
  const steps = [
    { keys: ['ArrowDown', 'j'], does: 'Next', run: () => step(1) },
    { keys: ['ArrowUp', 'k'], does: 'Previous', run: () => step(-1) },
  ];
  useShortcuts('List', selection ? steps : []);

  return (
    <div ref={scroller} className="list" data-arrows tabIndex={selection ? undefined : 0}>
      <ul aria-label={label} style={{ height: virtual.getTotalSize() }}>
        {visible.map(({ index, start }) => {
          const row = rows.get(index);
          const tabIndex = index === stop ? 0 : -1;
          return (
            <li key={index} style={{ height: rowHeight, transform: `translateY(${start}px)` }}>
              {row && before?.(row, tabIndex)}
              {row && selection && (
                <button
                  type="button"
                  className="list-row"
                  aria-current={index === selected}
                  tabIndex={tabIndex}
                  onClick={() => select(index)}
                >
                  {children(row)}
                </button>
              )}
              {row && !selection && <div className="list-row">{children(row)}</div>}
            </li>
          );
        })}
      </ul>
    </div>
  );
}

export function PagedList<M extends Paged>(props: Props<M>) {
  const first = useApi(props.method, { ...props.input, offset: 0, limit: PAGE } as Input<M>);
  return (
    <Loaded query={first}>
      {(page) => {
        const { total } = page as Page<unknown>;
        return total === 0 ? (
          props.empty
        ) : (
          <>
            <Rows key={JSON.stringify(props.input)} {...props} total={total} />
            <footer className="list-total">{`${props.label}: ${total.toLocaleString('en-US')}`}</footer>
          </>
        );
      }}
    </Loaded>
  );
}
