import './tips';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import { type ComponentProps, useState } from 'react';
import { attempt } from './toasts';

interface Props extends Omit<ComponentProps<'button'>, 'onClick'> {
  icon?: LucideIcon;
  look?: 'primary' | 'quiet';
  busy?: boolean;
  /** While a returned promise is pending the button shows it and takes no second click. A failure becomes a toast. */
  onClick?(): unknown;
}

export function Button({ icon: Icon, look, busy, onClick, children, className = '', disabled, ...rest }: Props) {
  const [pending, setPending] = useState(false);
  const click = () =>
    attempt(() => {
      const result = onClick?.();
      if (!(result instanceof Promise)) return;
      setPending(true);
      return result.finally(() => setPending(false));
    });
  const working = busy || pending;
  return (
    <button
      type="button"
      className={`button ${look ?? ''} ${className}`}
      disabled={disabled}
      // Not `disabled`, which would drop the focus.
      aria-disabled={working || undefined}
      onClick={working ? (event) => event.preventDefault() : click}
      {...rest}
    >
      {working ? <LoaderCircle size={15} className="spin" /> : Icon && <Icon size={15} />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  shortcut,
  ...rest
}: Props & { icon: LucideIcon; label: string; shortcut?: string }) {
  return (
    <Button
      look="quiet"
      className="icon"
      aria-label={label}
      title={shortcut ? `${label} (${shortcut})` : label}
      {...rest}
    />
  );
}
