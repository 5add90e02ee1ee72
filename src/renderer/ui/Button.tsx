import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import { Tip } from './Tip';
import { useAction } from './useAction';

interface Props extends Omit<ComponentProps<'button'>, 'onClick'> {
  icon?: LucideIcon;
  look?: 'primary' | 'quiet';
  busy?: boolean;
  /** While a returned promise is pending the button shows it and takes no second click. A failure becomes a toast. */
  onClick?(): unknown;
}

export function Button(props: Props) {
  const { icon: Icon, look, busy, onClick, children, className = '', disabled, title, ...rest } = props;
  const [run, pending] = useAction();
  const working = busy || pending;
  const button = (
    <button
      type="button"
      className={`button ${look ?? ''} ${className}`}
      disabled={disabled}
      // Not `disabled`, which would drop the focus.
      aria-disabled={working || undefined}
      onClick={working ? (event) => event.preventDefault() : () => run(() => onClick?.())}
      {...rest}
    >
      {working ? <LoaderCircle size={15} className="spin" /> : Icon && <Icon size={15} />}
      {children}
    </button>
  );
  // Going by the key, so that a title that comes and goes does not make a new button and drop the focus.
  return 'title' in props ? <Tip text={title}>{button}</Tip> : button;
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
