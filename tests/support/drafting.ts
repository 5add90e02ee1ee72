// Stand-ins for a model that drafts questions on a brief, and for the one that checks them.
import { splitOptions } from '../../src/shared/items';
import type { Seen } from './model-server';

const draft = (question: string, right: string, wrong: string, evidence = [1, 2]) => ({
  question,
  right,
  wrong: wrong.split(', '),
  evidence,
});

export const DRAFTS = {
  good: draft('What colour is the cup?', 'red', 'green, blue, white'),
  sameKey: draft('What colour is the lid?', 'red', 'green, blue, white', [2, 2]),
  wrongKey: draft('Which way does the ball roll?', 'left', 'right, up, down', [0, 1]),
  shortcut: draft('What does the cook cut the bread with?', 'a knife', 'a sock, a cloud, a poem'),
  duplicate: draft('What is the colour of the cup in the video?', 'Red.', 'black, pink, grey'),
  lucky: draft('How many eggs are cracked?', 'two', 'three, four, five'),
};

/** Sees the truth in any frames. Blind, it knows one answer, is right about the eggs three times running, and else says A. */
export function drafting(drafts: object[] = Object.values(DRAFTS)) {
  let luck = 0;
  return ({ text, pictures }: Seen): string => {
    if (text.includes('"questions"')) return `Here:\n\`\`\`json\n${JSON.stringify({ questions: drafts })}\n\`\`\``;
    const { options } = splitOptions(text);
    const isLucky = !pictures.length && text.includes('eggs') && ++luck % 4 !== 0;
    const known = pictures.length
      ? ['red', 'right', 'a knife', 'two']
      : ['a knife', text.includes('eggs') && (isLucky ? 'two' : 'five')];
    return options.find((option) => known.includes(option.text))?.label ?? 'A';
  };
}
