// What a screen shows when it has no data to show: loading, empty, or failed.
import { CircleAlert, CircleCheck, Info, LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../shared/errors';
import { Button } from './Button';
import { Message } from './Message';

const ICONS = { info: Info, good: CircleCheck, warning: TriangleAlert, error: CircleAlert };

export function Notice({
  tone,
  action,
  problem,
  children,
}: {
  tone: keyof typeof ICONS;
  action?: ReactNode;
  /** In place of `children`. */
  problem?: Problem;
  children?: ReactNode;
}) {
  const Icon = ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon size={15} />
      <div className="grow">{problem ? <Message problem={problem} /> : children}</div>
      {action}
    </div>
  );
}

export function Empty({
  icon: Icon,
  title,
  action,
  children,
}: {
  icon?: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className="empty">
      {Icon && <Icon size={28} strokeWidth={1.5} />}
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {action && <div className="row">{action}</div>}
    </div>
  );
}

export function Loading() {
  return (
    <div className="empty loading" role="status" aria-label="Loading">
      <LoaderCircle size={22} className="spin" />
    </div>
  );
}

export interface Query<T> {
  data: T | undefined;
  error: Error | null;
  refetch(): unknown;
}

export function Loaded<T>({
  query,
  header,
  children,
}: {
  query: Query<T>;
  /** Stands in for the one that `children` draw. */
  header?: ReactNode;
  children(data: T): ReactNode;
}) {
  if (!query.error && query.data !== undefined) return children(query.data);
  // The cause is often mended outside the app, in a file or by plugging in a drive.
  const retry = <Button onClick={() => query.refetch()}>Try again</Button>;
  return (
    <>
      {header}
      {query.error ? (
        <div className="padded">
          <Notice tone="error" action={retry} problem={query.error} />
        </div>
      ) : (
        <Loading />
      )}
    </>
  );
}
