import { type ReactNode, useState } from 'react';
import './Fold.css';

/** The settings that most people leave alone. It starts open if any of `values` is set. */
export function Fold({ title, values, children }: { title: string; values: unknown[]; children: ReactNode }) {
  const [isOpen, setOpen] = useState(values.some((value) => value || value === 0));
  return (
    <details className="fold" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && <div className="fold-body">{children}</div>}
    </details>
  );
}
