// A sample as plain text.
import { clip } from '../../../shared/text';
import type { Sample } from './format';

const oneLine = (text: string | null): string => (text === null ? '(none)' : JSON.stringify(clip(text, 120)));

export function resultLine({
  index,
  id,
  outcome,
  prediction,
  answer,
  matched,
  judge_result,
  tool_steps,
  found_target,
}: Sample): string {
  const notes = [
    judge_result && !matched && 'judged',
    tool_steps.length > 0 && `tools=${tool_steps.length}`,
    found_target !== null && `target=${found_target ? 'found' : 'missed'}`,
  ];
  const head = `[${index}] ${outcome.padEnd(7)} id=${id.replace(/\s+/g, ' ')} prediction=${oneLine(prediction)} answer=${oneLine(answer)}`;
  return [head, ...notes].filter(Boolean).join(' ');
}

export function traceText(sample: Sample): string {
  const section = (title: string, text: string | null | undefined) => (text ? [`--- ${title}\n${text}`] : []);
  const turns = sample.turns.flatMap(({ text, reasoning }, turn) => [
    ...section(`Turn ${turn + 1}: reasoning`, reasoning),
    ...section(`Turn ${turn + 1}: reply`, text),
    ...sample.tool_steps
      .filter((step) => step.turn === turn)
      .flatMap(({ tool, arguments: given, result, picture }) =>
        section(
          `Turn ${turn + 1}: ${tool}`,
          [given, result, picture && `${picture.file}, from [${picture.bbox.join(', ')}] of the original`]
            .filter(Boolean)
            .join('\n'),
        ),
      ),
  ]);
  return [
    resultLine(sample),
    ...section('Media', [sample.media, ...(sample.more_media ?? [])].join('\n')),
    ...section(sample.prompt ? 'Prompt' : 'Question', sample.prompt || sample.question),
    ...turns,
    ...section(`Judge (${sample.judge_result?.model})`, sample.judge_result?.reply),
    ...section('Outcome', `${sample.outcome}. ${sample.why}`),
    ...section('Tokens', `${sample.tokens.input} in, ${sample.tokens.output} out`),
  ].join('\n');
}
