// The two answers as they are on the page: scrolling them, and selecting words in them by mouse or by key.
export type Shown = 'left' | 'right';

export interface Fault {
  side: Shown;
  text: string;
  /** Where it starts in the answer's text, for words that occur twice. */
  at?: number;
}

const SENTENCES = new Intl.Segmenter(undefined, { granularity: 'sentence' });

const answers = () => [...document.querySelectorAll<HTMLElement>('[data-corner]')];

/** Both at once, by this share of their height. */
export function scrollAnswers(share: number): void {
  for (const answer of answers()) answer.scrollBy(0, share * answer.clientHeight);
}

/** The selected span, if it lies within one answer. */
export function selectedFault(): Fault | undefined {
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0).cloneRange() : undefined;
  const start = range?.startContainer;
  const answer = (start instanceof Element ? start : start?.parentElement)?.closest<HTMLElement>('[data-corner]');
  if (!range || !answer) return undefined;
  // A triple click on the last paragraph runs on into whatever follows the answer.
  if (!answer.contains(range.endContainer)) range.setEnd(answer, answer.childNodes.length);
  const text = range.toString().trim();
  range.setEnd(range.startContainer, range.startOffset);
  range.setStart(answer, 0);
  return text
    ? { side: answer.dataset.corner === '0' ? 'left' : 'right', text, at: range.toString().length }
    : undefined;
}

/** An answer's text, and the range between two offsets in it. */
function textOf(answer: Element): { text: string; rangeOf(start: number, end: number): Range } {
  const walker = document.createTreeWalker(answer, NodeFilter.SHOW_TEXT);
  const pieces: { node: Node; at: number }[] = [];
  let text = '';
  while (walker.nextNode()) {
    pieces.push({ node: walker.currentNode, at: text.length });
    text += walker.currentNode.nodeValue;
  }
  const pieceAt = (offset: number) => pieces.findLast(({ at }) => at <= offset) as (typeof pieces)[number];
  const rangeOf = (start: number, end: number) => {
    const [first, last, range] = [pieceAt(start), pieceAt(end - 1), new Range()];
    range.setStart(first.node, start - first.at);
    range.setEnd(last.node, end - last.at);
    return range;
  };
  return { text, rangeOf };
}

function sentencesOf(answer: Element): Range[] {
  const { text, rangeOf } = textOf(answer);
  return [...SENTENCES.segment(text)]
    .filter(({ segment }) => segment.trim() !== '')
    .map(({ segment, index }) => rangeOf(index, index + segment.trimEnd().length));
}

/** Where the marked words are on the page. */
export function faultRanges(faults: Fault[]): Range[] {
  const [left, right] = answers().map(textOf);
  return faults.flatMap(({ side, text, at }) => {
    const answer = { left, right }[side];
    const start = answer?.text.indexOf(text, at) ?? -1;
    return answer && start >= 0 ? answer.rangeOf(start, start + text.length) : [];
  });
}

/** Selects one of the sentences, which are counted through A and on into B, and returns its number. */
export function selectSentence(choose: (inA: number) => number): number {
  const [inA = [], inB = []] = answers().map(sentencesOf);
  const all = [...inA, ...inB];
  const number = (choose(inA.length) + all.length) % (all.length || 1);
  const range = all[number];
  if (range) {
    getSelection()?.removeAllRanges();
    getSelection()?.addRange(range);
    range.startContainer.parentElement?.scrollIntoView({ block: 'nearest' });
  }
  return number;
}
