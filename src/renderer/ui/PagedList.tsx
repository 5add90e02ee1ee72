// A list of any length: paged in the API, virtual on screen, and stepped through with the arrow keys.
import { useQueries } from '@tanstack/react-query';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, type Ref, useEffect, useImperativeHandle, useRef } from 'react';
import type { Input, Method, Outputs } from '../../shared/api';
import type { Page } from '../../shared/datasets';
import { apiQuery, useApi } from '../api/queries';
import { useShortcuts } from './keys';
import { Loaded } from './states';

type Paged = { [M in Method]: Outputs[M] extends Page<unknown> ? M : never }[Method];
type RowOf<M extends Paged> = Outputs[M] extends Page<infer Row> ? Row : never;

const PAGE = 200;

export interface ListHandle {
  /** The id of the row after the selected one. */
  next(): string | undefined;
}

interface Props<M extends Paged> {
  label: string;
  method: M;
  input: Omit<Input<M>, 'offset' | 'limit'>;
  rowHeight: number;
  /** Makes the rows selectable. With nothing selected, the first row is. */
  selection?: { id: string | undefined; idOf(row: RowOf<M>): string; onSelect(id: string): void };
  /** A control in front of each row, which cannot sit inside the row's own button. It takes this `tabIndex`. */
  before?(row: RowOf<M>, tabIndex: number): ReactNode;
  handle?: Ref<ListHandle>;
  empty: ReactNode;
  children(row: RowOf<M>): ReactNode;
}

function Rows<M extends Paged>({
  label,
  method,
  input,
  rowHeight,
  selection,
  total,
  before,
  handle,
  children,
}: Props<M> & { total: number }) {
  const scroller = useRef<HTMLDivElement>(null);
  const cursor = useRef(0);
  const virtual = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  const visible = virtual.getVirtualItems();
  const near = [Math.max(0, cursor.current - 1), cursor.current + 1, ...visible.map(({ index }) => index)];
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
  cursor.current = selected ?? cursor.current;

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
  // A selected row that has left the list, as one does once it is fixed, is followed by the row that took its place.
  const next = selected === undefined ? Math.min(cursor.current, total - 1) : selected + 1;
  useImperativeHandle(handle, () => ({
    next() {
      const row = rows.get(next);
      return row && selection?.idOf(row);
    },
  }));
  const steps = [
    { keys: ['ArrowDown', 'j'], does: 'Next', run: () => select(next) },
    { keys: ['ArrowUp', 'k'], does: 'Previous', run: () => select(Math.max(0, cursor.current - 1)) },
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
