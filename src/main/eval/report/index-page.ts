import { html } from 'hono/html';
import type { ScoreReport } from '../../../shared/api';
import { sampleText } from '../../../shared/runs';
import { flatSettings } from '../../../shared/stats/compare';
import { shownFigures } from '../../../shared/stats/metrics';
import type { Tally, TaskScores } from '../../../shared/stats/scores';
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

function scoreRow(name: string, tally: Tally, level: string): Html {
  return html`<tr class="${level}"><th>${name}</th><td class="number">${tally.correct} / ${tally.total}</td>
<td class="number">${tally.unread}</td><td class="number">${tally.failed}</td><td class="number"><b>${percent(tally.accuracy)}</b></td>
<td class="number muted">${percent(tally.low)}–${percent(tally.high)}</td>
<td class="interval"><div><i style="left:${tally.low}%;width:${tally.high - tally.low}%"></i><b style="left:${tally.accuracy}%"></b></div></td></tr>`;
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

export function indexPage(head: LogHead, report: ScoreReport, rows: Row[], warnings: string[]): Promise<string> {
  const { tasks } = report;
  const total = tasks.reduce((sum, task) => sum + task.total, 0);
  const settings = flatSettings(head.settings).filter(([, value]) => value !== undefined);
  const about = [
    `${count(total, 'result')}${total < head.planned.length ? ` of ${head.planned.length} planned` : ''}`,
    sampleText(report.sample),
    rows.length < total && `the first ${rows.length} are listed`,
    'intervals are clustered by video or picture',
  ];
  return page(
    head.run,
    html`<header><h1>${head.request.label ?? head.model} on ${head.request.dataset}</h1><p class="muted">${about.filter(Boolean).join(' · ')}</p></header>
<main>${warnings.map((warning) => html`<p class="card" role="note"><b>Warning:</b> ${warning}</p>`)}${figures(report)}${scores(tasks)}${list(rows)}
<details class="card"><summary>Settings of ${head.run}</summary><table>${settings.map(([name, value]) => html`<tr><th>${name}</th><td><code>${typeof value === 'string' ? value : JSON.stringify(value)}</code></td></tr>`)}</table></details></main>`,
  );
}
