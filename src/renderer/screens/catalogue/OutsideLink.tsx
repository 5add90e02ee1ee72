import type { ComponentProps } from 'react';

/** Opens in the user's browser. */
export const OutsideLink = (props: ComponentProps<'a'> & { href: string }) => (
  <a target="_blank" rel="noreferrer" {...props} />
);
