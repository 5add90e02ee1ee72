// What the Hugging Face hub reads at the top of a data card.
import type { DataCard } from '../../../../shared/curation/release-api';
import { quotedYaml } from '../yaml-text';

/** The hub's own ids, for the licences that data sets commonly have. */
const LICENCES =
  /^(?:mit|apache-2\.0|bsd-[23]-clause|cc0-1\.0|cc-by(?:-nc)?(?:-sa|-nd)?-4\.0|cc-by(?:-nc)?(?:-sa)?-3\.0|odc-by|odbl|pddl|[al]?gpl-3\.0|cdla-permissive-2\.0|cdla-sharing-1\.0)$/;

function licenceFields(licence: string | null): object {
  if (!licence) return {};
  const id = (licence.toLowerCase().match(/[a-z\d]+(?:\.\d+)?/g) ?? [])
    .filter((word) => !/^licen[cs]e$/.test(word))
    .join('-')
    .replace(/^cc0$/, 'cc0-1.0');
  return LICENCES.test(id) ? { license: id } : { license: 'other', license_name: id.slice(0, 60) || 'other' };
}

function sizeCategory(rows: number): string {
  const bounds = ['1K', '10K', '100K', '1M', '10M'];
  const digits = String(rows).length - 3;
  return digits <= 0 ? 'n<1K' : `${bounds[digits - 1]}<n<${bounds[digits]}`;
}

export function hubHeader(card: DataCard, dataFiles: string, rows: number, hasVideo: boolean): string {
  const header = quotedYaml({
    pretty_name: `${card.dataset} ${card.version ?? ''}`.trim(),
    ...licenceFields(card.licence),
    task_categories: [hasVideo ? 'video-text-to-text' : 'visual-question-answering'],
    tags: ['benchmark', 'framejudge'],
    size_categories: [sizeCategory(rows)],
    configs: [{ config_name: 'default', data_files: [{ split: 'test', path: dataFiles }] }],
  });
  return `---\n${header}---\n\n`;
}
