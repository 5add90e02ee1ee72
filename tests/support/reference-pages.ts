// The manual's reference pages, from the commands and the schemas themselves.
import type { Command } from 'commander';
import { z } from 'zod';
import { commandLine } from '../../src/main/hosts/cli/main';
import { fieldsSchema } from '../../src/main/models/entry';
import { benchmarkFileSchema } from '../../src/shared/benchmark-file';
import { PRESETS } from '../../src/shared/models-presets';

const NOTE = '<!-- Generated. To update it: node bin/task.js unit docs -u -->';
const code = (text?: string) => (text ? `\`${text}\`` : '');
const plain = (text = '') => text.replace(/[<*]/g, '\\$&');
const page = (title: string, ...parts: string[]) => `${[`# ${title}`, NOTE, ...parts].join('\n\n')}\n`;

function table(headings: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}

function commandRows(command: Command, parents: string[] = []): string[][] {
  return command.commands.flatMap((child) => {
    const path = [...parents, child.name()];
    if (child.name() === 'open') return [];
    if (child.commands.length > 0) return commandRows(child, path);
    const names = child.registeredArguments.map((argument) => {
      const name = `${argument.name().toUpperCase()}${argument.variadic ? '...' : ''}`;
      return argument.required ? name : `[${name}]`;
    });
    return [[code([...path, ...names].join(' ')), plain(child.description())]];
  });
}

function flagTable({ options }: Command): string {
  const rows = options.map(({ flags, description, argChoices }) => [
    code(argChoices ? flags.replace(/<.+>/, argChoices.join('|')) : flags),
    plain(description),
  ]);
  return table(['Flag', 'Meaning'], rows);
}

function commands(): string {
  const { program } = commandLine({ installFfmpeg: () => false, findElectron: () => undefined });
  return page(
    'Commands',
    '`framejudge` alone opens the app, and `--help` after a command explains its flags.',
    table(['Command', 'Does'], commandRows(program)),
    '## Flags of every command',
    flagTable(program),
    '## Flags of run',
    flagTable(program.commands.find((command) => command.name() === 'run')),
  );
}

type Schema = z.core.JSONSchema.JSONSchema;

/** The schema, and what it may be in its place: the branches of a union, and the entries of a list or a map. */
const formsOf = (schema: Schema): Schema[] => [
  schema,
  ...[schema.anyOf, schema.items, schema.additionalProperties]
    .flat()
    .flatMap((inner) => (inner && typeof inner === 'object' ? formsOf(inner) : [])),
];

/** A row for each key that has a description or choices. A part that stands in several places is explained at its shallowest. */
function keyTable(root: z.ZodType): string {
  const whole = z.toJSONSchema(root, { io: 'input', unrepresentable: 'any' });
  const seen = new Set<string>();
  const rowsOf = (schema: Schema, parent: string): string[][] =>
    formsOf(schema)
      .flatMap(({ properties = {} }) => Object.entries(properties))
      .flatMap(([key, value]) => {
        const choices = [...new Set(formsOf(value).flatMap((form) => form.enum ?? []))].map(code).join(', ');
        const meaning = [plain(value.description), choices].filter(Boolean).join('. ');
        const isNew = !seen.has(`${key} ${meaning}`);
        seen.add(`${key} ${meaning}`);
        const isExplainedAtTop = parent !== '' && key in whole.properties;
        return [
          ...(isNew && meaning ? [[code(parent + key), meaning]] : []),
          ...(isExplainedAtTop ? [] : rowsOf(value, `${parent}${key}.`)),
        ];
      });
  return table(['Key', 'Meaning'], rowsOf(whole, ''));
}

function modelConfig(): string {
  const presets = Object.entries(PRESETS).map(([name, { server, keyVariable, clipPart, limits }]) => [
    code(name),
    code(server),
    code(keyVariable),
    clipPart ? 'Yes' : '',
    String(limits?.pictures ?? ''),
  ]);
  return page(
    'The model config',
    // biome-ignore lint/suspicious/noTemplateCurlyInString: the config's own syntax.
    '`defaults` holds `active_model`, `judge_model` and `upload_command`, and `models` an entry for each model. `${VAR}` and `${VAR:-fallback}` are expanded in names, addresses and keys.',
    keyTable(fieldsSchema),
    '## Presets',
    table(['Preset', 'Address', 'Key variable', 'Takes clips', 'Most pictures'], presets),
  );
}

const benchmarkFile = () =>
  page(
    'Benchmark files',
    'Only `id` is required. Give your editor [the JSON Schema](../../configs/benchmark.schema.json) to complete and check the keys.',
    keyTable(benchmarkFileSchema),
  );

export const REFERENCE_PAGES = {
  'commands.md': commands,
  'model-config.md': modelConfig,
  'benchmark-file.md': benchmarkFile,
};
