import { markedAnswer, plainText, withoutReasoning } from './clean';

/** A line that announces the caption: "Suggested caption:", "## Caption", "Therefore, a fitting caption would be:". */
const ANNOUNCES = /^(?:[^:]{0,120}\bcaptions?\b[^:]{0,60}:|(?:\w+ ){0,2}captions?(?: \w+)?$)\s*(.*)$/i;
const ABOUT_THE_TASK = /\bcaption (?:analysis|generation|selection|evaluation)\b/i;
const ASIDE = /^(?:information [A-Z]\b|\{|(?:based on|here(?:['’]s| is| are))\b.*:$)/i;

const unquoted = (line: string): string =>
  line
    .replace(/^(?:(?:option|caption) \w+(?: \([^)]*\))?:|\d+\.)\s*/i, '')
    .replace(/^["“](.*)["”]$/, '$1')
    .trim();

/**
 * Cuts a verbose reply down to its caption: what follows the last announcement of one, or else everything but the
 * lines that restate the candidate facts. A judge that saw the analysis would grade the pick, not the caption.
 */
export function cutToCaption(reply: string): string {
  const spoken = withoutReasoning(reply);
  const lines = plainText(markedAnswer(spoken) ?? spoken).split('\n');
  for (let i = lines.length - 1; i >= 0; i--) {
    const line = lines[i] as string;
    const announced = ABOUT_THE_TASK.test(line) ? null : ANNOUNCES.exec(line);
    if (!announced) continue;
    const caption = [announced[1] ?? '', ...lines.slice(i + 1)]
      .map(unquoted)
      .find((next) => next !== '' && !ASIDE.test(next) && !next.endsWith(':'));
    if (caption) return caption;
  }
  const kept = lines.filter((line) => !ASIDE.test(line));
  return unquoted((kept.length ? kept : lines).join('\n'));
}
