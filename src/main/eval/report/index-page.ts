import { html } from 'hono/html';
import type { ScoreReport } from '../../../shared/api';
import type { Diagnosis } from '../../../shared/diagnosis';
import { sampleText } from '../../../shared/runs';
import { flatSettings } from '../../../shared/stats/compare';
import type { Estimate } from '../../../shared/stats/interval';
import { shownFigures } from '../../../shared/stats/metrics';
import type { Tally, TaskScores } from '../../../shared/stats/scores';
import { setByHand } from '../../../shared/stats/scores';
import { searchSummary } from '../../../shared/stats/search';
import { clip, count, intervalText, percent } from '../../../shared/text';
import { type LogHead, type Sample, sampleName } from '../logs/format';
import { type Html, outcomeTag, page } from './page';

/** What the list needs of a sample. */
export type Row = Pick<
  Sample,
  'index' | 'id' | 'task' | 'categories' | 'question' | 'prediction' | 'answer' | 'outcome' | 'found_target'
> & { tools: number };

const targetOf = ({ found_target }: Row): string => (found_target === null ? '' : found_target ? 'found' : 'not found');

const intervalCell = ({ value, low, high }: Estimate): Html =>
  html`<td class="interval"><div><i style="left:${low}%;width:${high - low}%"></i><b style="left:${value}%"></b></div></td>`;

function findings({ findings: all }: Diagnosis): Html | undefined {
  if (all.length === 0) return undefined;
  const rows = all.map(({ message, measure, bars }) => [
    html`<tr class="task"><th colspan="3">${message}</th></tr>`,
    bars.map(
      (bar) =>
        html`<tr class="group"><th>${bar.name}</th><td class="number" title="${measure}">${percent(bar.value)}%</td>${intervalCell(bar)}</tr>`,
    ),
  ]);
  return html`<section class="card"><table><thead><tr><th colspan="3">Diagnosis</th></tr></thead><tbody>${rows}</tbody></table></section>`;
}

function scoreRow(name: string, tally: Tally, level: string): Html {
  return html`<tr class="${level}"><th>${name}</th><td class="number">${tally.correct} / ${tally.total}</td>
<td class="number">${tally.unread}</td><td class="number">${tally.failed}</td><td class="number"><b>${percent(tally.accuracy)}</b></td>
<td class="number muted">${percent(tally.low)}–${percent(tally.high)}</td>
${intervalCell({ ...tally, value: tally.accuracy })}</tr>`;
}

/** The headline, even where it is a task's accuracy, and the benchmark's other metrics. */
function figures({ headline, metrics, tasks }: ScoreReport): Html {
  const all = new Set([headline, ...shownFigures(headline, metrics, tasks)]);
  return html`<section class="figures">${[...all].map((figure) => html`<div class="card"><small>${figure.title}</small><b>${figure.value.toFixed(2)}%</b><small>${intervalText(figure)} · ${count(figure.items, 'item')}</small></div>`)}</section>`;
}

function scores(tasks: TaskScores[]): Html {
  return html`<section class="card"><table>
<thead><tr><th>Task and category</th>${['Correct', 'Unread', 'Failed', 'Accuracy', '95% interval'].map((name) => html`<th class="number">${name}</th>`)}<td></td></tr></thead>
<tbody>${tasks.map((task) => [scoreRow(task.task, task, 'task'), task.groups.map((group) => scoreRow(group.name, group, 'group'))])}</tbody></table>
${tasks.flatMap(({ search }) => (search ? html`<ul class="notes">${searchSummary(search).map((line) => html`<li>${line}</li>`)}</ul>` : []))}</section>`;
}

function filter(name: string, label: string, values: string[]): Html | undefined {
  const distinct = [...new Set(values.filter(Boolean))].sort();
  if (distinct.length < 2) return undefined;
  return html`<select data-filter="${name}" aria-label="${label}"><option value="">${label}: all</option>${distinct.map((value) => html`<option value="${value}">${value}</option>`)}</select>`;
}

function list(rows: Row[]): Html {
  const searched = rows.some((row) => row.tools > 0 || row.found_target !== null);
  const line = (row: Row) => {
    const facets = { outcome: [row.outcome], task: [row.task], category: row.categories, target: [targetOf(row)] };
    return html`<tr data-facets="${JSON.stringify(facets)}"><td class="number muted">${row.index}</td><td>${outcomeTag(row.outcome)}</td>
<td><a href="${sampleName(row.index)}.html">${clip(row.question, 220)}</a><small>${[row.id, ...row.categories].join(' · ')}</small></td>
<td>${clip(row.prediction ?? '', 80)}</td><td>${clip(row.answer ?? '', 80)}</td>
${searched ? html`<td class="number">${row.tools}</td><td class="short">${targetOf(row)}</td>` : ''}</tr>`;
  };
  return html`<section class="card"><div class="filters"><input type="search" aria-label="Search" placeholder="Search">
${filter(
  'outcome',
  'Outcome',
  rows.map((row) => row.outcome),
)}${filter(
  'task',
  'Task',
  rows.map((row) => row.task),
)}
${filter(
  'category',
  'Category',
  rows.flatMap((row) => row.categories),
)}${filter('target', 'Target', rows.map(targetOf))}
<output class="muted">${rows.length} shown</output></div>
<table class="samples"><thead><tr><th class="number">#</th><th>Outcome</th><th>Question</th><th>Answer given</th><th>Key</th>
${searched ? html`<th class="number">Tools</th><th>Target</th>` : ''}</tr></thead><tbody>${rows.map(line)}</tbody></table></section>`;
}

export function indexPage(
  head: LogHead,
  report: ScoreReport,
  diagnosis: Diagnosis,
  rows: Row[],
  warnings: string[],
): Promise<string> {
  const { tasks } = report;
  const total = tasks.reduce((sum, task) => sum + task.total, 0);
  const settings = flatSettings(head.settings).filter(([, value]) => value !== undefined);
  const about = [
    `${count(total, 'result')}${total < head.planned.length ? ` of ${head.planned.length} planned` : ''}`,
    sampleText({ ...report.sample, shard: report.shard }),
    setByHand(tasks) > 0 && `${count(setByHand(tasks), 'score')} set by hand`,
    rows.length < total && `the first ${rows.length} are listed`,
    'intervals are clustered by video or picture',
  ];
  return page(
    head.run,
    html`<header><h1>${head.request.label ?? head.model} on ${head.request.dataset}</h1><p class="muted">${about.filter(Boolean).join(' · ')}</p></header>
<main>${warnings.map((warning) => html`<p class="card" role="note"><b>Warning:</b> ${warning}</p>`)}${figures(report)}${scores(tasks)}${findings(diagnosis)}${list(rows)}
<details class="card"><summary>Settings of ${head.run}</summary><table>${settings.map(([name, value]) => html`<tr><th>${name}</th><td><code>${typeof value === 'string' ? value : JSON.stringify(value)}</code></td></tr>`)}</table></details></main>`,
  );
}
