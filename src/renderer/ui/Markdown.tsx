// A model's answer, formatted but inert: HTML stays text, and nothing is linked or fetched.
import type { Root } from 'mdast';
import { findAndReplace } from 'mdast-util-find-and-replace';
import { createContext, memo, useContext } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { canFormat } from '../../shared/arena/markdown';
import { secondsIn, TIMESTAMP } from '../../shared/arena/timestamps';
import './Markdown.css';

const SEEK = '#seek=';

/** What a timestamp in the text does when it is clicked. */
export const SeekContext = createContext<(seconds: number) => void>(() => undefined);

function linkTimestamps() {
  return (tree: Root) =>
    findAndReplace(
      tree,
      [
        TIMESTAMP,
        (text: string) => ({ type: 'link', url: SEEK + secondsIn(text), children: [{ type: 'text', value: text }] }),
      ],
      { ignore: ['link'] },
    );
}

/** Markdown would run single line breaks together. */
function keepLineBreaks() {
  return (tree: Root) => findAndReplace(tree, [/\r?\n/g, () => ({ type: 'break' })]);
}

const COMPONENTS: Components = {
  a: function Link({ href = '', children }) {
    const seek = useContext(SeekContext);
    const seconds = href.startsWith(SEEK) ? Number(href.slice(SEEK.length)) : Number.NaN;
    if (Number.isNaN(seconds)) return <span title={href}>{children}</span>;
    return (
      <button type="button" className="timestamp" title="Show this moment" onClick={() => seek(seconds)}>
        {children}
      </button>
    );
  },
  img: ({ alt, src }) => <span className="muted">{`[picture: ${alt || src}]`}</span>,
};

export const Markdown = memo(({ children }: { children: string }) => (
  <div className="markdown">
    {canFormat(children) ? (
      <ReactMarkdown remarkPlugins={[remarkGfm, linkTimestamps, keepLineBreaks]} components={COMPONENTS}>
        {children}
      </ReactMarkdown>
    ) : (
      <p className="unformatted">{children}</p>
    )}
  </div>
));
