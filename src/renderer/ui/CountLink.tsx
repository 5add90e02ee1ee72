/** A number that leads to the things that it counts, or a faint 0. */
export function CountLink({ count, href }: { count: number; href: string }) {
  return count ? <a href={href}>{count.toLocaleString('en-US')}</a> : <span className="muted">0</span>;
}
