import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { AppError } from '../../../shared/errors';
import { CHECKPOINT_PREFIX } from '../../../shared/local-models';
import type { ListedModel, ModelInfo, ModelList } from '../../../shared/models';
import type { LocalForm, ModelForm, PythonForm } from '../../../shared/models-api';
import { blankForm, blankLocalForm, blankPythonForm } from '../../../shared/models-forms';
import { PRESET_NAMES, PRESETS, type PresetName, presetFields } from '../../../shared/models-presets';
import { statOf } from '../../formats/source';
import { yesOption } from './agree';
import { flagOf, repeated } from './flag-values';
import { setUpModel } from './local-models';
import { NONE, templatesFrom } from './prompt-flags';
import type { Session } from './session';
import { columns } from './text';

type Flags = Partial<Omit<ModelForm & PythonForm & LocalForm, 'server'>> & {
  server?: string[];
  class?: string;
  system?: string | null;
  prompt?: string[];
};

function amount(value: string): number | string {
  if (value === NONE) return value;
  if (value.trim() === '' || !Number.isFinite(Number(value))) throw new InvalidArgumentError('Give a number, or none.');
  return Number(value);
}

const SERVED_OPTIONS: [flags: string, about: string, parse?: (value: string) => unknown][] = [
  ['--model <id>', "the id that the server expects (default: the model's name)"],
  ['--api-version <version>', "for Azure's older, dated API"],
  ['--temperature <n>', 'default: 0', amount],
  ['--max-tokens <n>', 'the cap on a reply, its reasoning included', amount],
  ['--reasoning-effort <level>', 'such as low or high; "off" sends the level none'],
  ['--concurrency <n>', 'calls at once', amount],
  ['--max-retries <n>', 'a fixed bound on further attempts', amount],
  ['--input-price <dollars>', 'per million tokens', amount],
  ['--output-price <dollars>', 'per million tokens', amount],
  ['--cache-read-price <dollars>', 'per million tokens', amount],
  ['--cache-write-price <dollars>', 'per million tokens', amount],
  ['--send-clips', 'send a video as a clip cut to the window'],
  ['--no-send-clips', 'send it as frames (default)'],
  ['--video-fps <n>', 'the frames a second that Gemini takes from a clip', amount],
  ['--prompt-cache', "mark a video's frames for the provider's cache (default)"],
  ['--no-prompt-cache', 'do not mark them'],
  ['--max-pictures <n>', 'the most pictures that a request may hold', amount],
  ['--max-side <pixels>', 'the longest side that the server leaves unshrunk', amount],
  ['--max-request-mb <n>', 'the largest request', amount],
  ['--box-order <order>', "of the zoom tool's boxes: xyxy or yxyx"],
  ['--box-scale <scale>', '1000, 1 or pixels', (value) => (value === 'pixels' ? value : amount(value))],
];
const PYTHON_OPTIONS: typeof SERVED_OPTIONS = [
  ['--module <file>', 'the file of a Python model'],
  ['--class <name>', "its class (default: the file's name)"],
  ['--python <program>', 'the interpreter that has its packages'],
  ['--cut-clips', 'give it a clip cut to the window on StreamGaze too'],
  ['--no-cut-clips', "on StreamGaze, give it the whole video and the window's times (default)"],
  ['--load-timeout <seconds>', 'default: 1800', amount],
];
const LOCAL_OPTIONS: typeof SERVED_OPTIONS = [
  ['--checkpoint <name>', 'OWNER/NAME on the Hugging Face hub, or a folder, to run on this computer'],
  ['--adapter <name>', 'a LoRA adapter for it, likewise'],
  ['--device <device>', 'cpu, mps, cuda or cuda:N (default: a GPU if there is one)'],
  ['--dtype <type>', 'float32, bfloat16 or float16 (default: what suits the device)'],
  ['--shared-prefix', 'compute a video once for all of its questions (default)'],
  ['--no-shared-prefix', 'compute it for each'],
  ['--trust-remote-code', 'run the Python code that comes with the checkpoint'],
  ['--no-trust-remote-code', 'do not (default)'],
];

const namesIn = (options: typeof SERVED_OPTIONS) => options.map(([flags]) => new Option(flags).attributeName());
const KINDS = {
  served: { title: 'a model on a server', flags: [...namesIn(SERVED_OPTIONS), 'preset', 'server', 'keyVariable'] },
  python: { title: 'a Python model', flags: namesIn(PYTHON_OPTIONS) },
  local: {
    title: 'a model on this computer',
    flags: [...namesIn(LOCAL_OPTIONS), 'python', 'temperature', 'maxTokens'],
  },
};

function withServerFlags(command: Command): Command {
  return command
    .addOption(new Option('--preset <name>', 'the provider or kind of server').choices(PRESET_NAMES))
    .option('--server <address>', "repeat it for several endpoints (default: the preset's)", repeated)
    .option('--key-variable <name>', 'the environment variable that holds the key');
}

function withModelFlags(command: Command): Command {
  withServerFlags(command)
    .option('--timeout <seconds>', 'for one attempt (default: 300)', amount)
    .option('--system <text>', 'its system prompt')
    .option('--prompt <file>', 'its template, with {question}; TASK=FILE or KIND=FILE is for those alone', repeated);
  for (const [flags, about, parse] of [...SERVED_OPTIONS, ...LOCAL_OPTIONS, ...PYTHON_OPTIONS])
    command.addOption(parse ? new Option(flags, about).argParser(parse) : new Option(flags, about));
  return command;
}

function cleared(flags: Flags): Flags {
  return Object.fromEntries(Object.entries(flags).map(([name, value]) => [name, value === NONE ? null : value]));
}

function servedForm(base: ModelForm, { server, ...flags }: Flags): ModelForm {
  return {
    ...base,
    ...(flags.preset && flags.preset !== base.preset && !server && { ...presetFields(flags.preset), moreServers: [] }),
    ...flags,
    ...(server && { server: server[0], moreServers: server.slice(1) }),
    ...(flags.reasoningEffort === 'off' && { reasoningEffort: 'none' }),
  };
}

const interpreter = (python: string | null) => (python && /[\\/]/.test(python) ? resolve(python) : python);
/** The config's paths are relative to the config, and these are relative to where the command is given. */
const wholeIfFolder = (name: string) => (statOf(name)?.isDirectory() ? resolve(name) : name);

function localForm(base: LocalForm, { checkpoint, adapter, python, ...flags }: Flags): LocalForm {
  return {
    ...base,
    ...flags,
    ...(checkpoint && { checkpoint: wholeIfFolder(checkpoint) }),
    ...(adapter !== undefined && { adapter: adapter && wholeIfFolder(adapter) }),
    ...(python !== undefined && { python: interpreter(python) }),
  };
}

function pythonForm(base: PythonForm, { module, python, class: className, server: _, ...flags }: Flags): PythonForm {
  return {
    ...base,
    ...flags,
    ...(module && { module: resolve(module) }),
    ...(className !== undefined && { className }),
    ...(python !== undefined && { python: interpreter(python) }),
  };
}

async function findModel(session: Session, name: string): Promise<ModelInfo> {
  const { models, file } = await session.call('models.list', {});
  const model = models.find((model) => model.name === name);
  if (model && !model.baseline) return model;
  throw new AppError('input', `${file} has no model "${name}" to change. See "framejudge models".`);
}

async function save(session: Session, name: string, given: Flags, before?: ModelInfo): Promise<void> {
  if (before?.unreadable) throw new AppError('config', before.problem ?? '');
  const { system, prompt, ...flags } = cleared(given);
  const prompts = {
    systemPrompt: system,
    templates: prompt && (templatesFrom(prompt, before?.templates) ?? {}),
  };
  const isNew = !before;
  const kind = (before ? before.python : flags.module)
    ? 'python'
    : (before ? before.local : flags.checkpoint)
      ? 'local'
      : 'served';
  const stray = Object.keys(flags).find((flag) => flag !== 'timeout' && !KINDS[kind].flags.includes(flag));
  if (stray) throw new AppError('input', `${flagOf(stray)} does not apply to ${KINDS[kind].title}.`);
  if (kind === 'local') {
    const form = localForm(before?.local ?? { ...blankLocalForm(), name }, flags);
    await session.call('models.saveLocal', { form: { ...form, ...prompts }, isNew });
  } else if (kind === 'python') {
    const form = pythonForm(before?.python ?? { ...blankPythonForm(), name }, flags);
    await session.call('models.savePython', { form: { ...form, ...prompts }, isNew });
  } else {
    const form = servedForm(before ?? { ...blankForm(flags.preset ?? 'custom'), name, model: name }, flags);
    await session.call('models.save', { form: { ...form, ...prompts }, isNew });
  }
  const saved = await findModel(session, name);
  if (saved.problem) session.note(`Warning: ${saved.problem}`);
  session.print(saved, () => `Saved "${name}". Try it with: framejudge models test ${name}`);
}

const priceText = (input: number | null | undefined, output: number | null | undefined) =>
  typeof input === 'number' ? `$${input} / $${output}` : 'unknown';

function listText({ models, activeModel, judgeModel, file }: ModelList): string {
  const rows = models.map((model) => [
    model.name,
    model.baseline ? 'built in' : model.python ? 'Python' : model.local ? 'this computer' : model.preset,
    model.baseline ? '' : model.model,
    model.baseline || model.python || model.local ? '' : [model.server, ...model.moreServers].join(', '),
    model.baseline || model.python || model.local
      ? ''
      : priceText(model.inputPrice ?? model.listedPrice?.input, model.outputPrice ?? model.listedPrice?.output),
    [model.name === activeModel && 'default', model.name === judgeModel && 'judge'].filter(Boolean).join(', '),
  ]);
  const problems = models.flatMap(({ name, problem }) => (problem ? `\n${name}: ${problem}` : []));
  return [file, columns([['name', 'kind', 'model', 'server', 'per 1M in / out'], ...rows]), ...problems].join('\n');
}

const offeredText = (models: ListedModel[]) =>
  columns(models.map(({ id, price }) => [id, price ? priceText(price.input, price.output) : ''])) ||
  'The server lists no model.';

export function addModelCommands(program: Command, session: Session): void {
  const models = program.command('models').description('list, add and test the models in the config');
  const list = async () => {
    const all = await session.call('models.list', {});
    session.print(all, () => listText(all));
  };
  models.command('list', { isDefault: true }).description('the models, and what keeps any from working').action(list);

  models
    .command('presets')
    .description('the providers and local servers that FrameJudge knows')
    .action(() => {
      const row = (name: PresetName) => [
        name,
        PRESETS[name].server ?? '',
        PRESETS[name].keyVariable ?? '',
        PRESETS[name].note,
      ];
      session.print(PRESETS, () => columns([['preset', 'server', 'key', 'note'], ...PRESET_NAMES.map(row)]));
    });

  withModelFlags(models.command('add <name>'))
    .description('add a model on a server, with --checkpoint one on this computer, or with --module a Python model')
    .action((name: string, flags: Flags) => save(session, name, flags));

  withModelFlags(models.command('set <name>'))
    .description('change a model; the value none removes a setting')
    .action(async (name: string, flags: Flags) => save(session, name, flags, await findModel(session, name)));

  models
    .command('remove <name>')
    .description('take a model out of the config; its runs are kept')
    .action(async (name: string) => {
      await findModel(session, name);
      await session.call('models.remove', { name });
      session.print({ removed: name }, () => `Removed "${name}". Its runs are kept.`);
    });

  models
    .command('defaults')
    .description('choose the model and the judge that a run uses unless told otherwise')
    .option('--model <name>', 'or none')
    .option('--judge-model <name>', 'or none')
    .action(async (flags: { model?: string; judgeModel?: string }) => {
      const [activeModel, judgeModel] = [flags.model, flags.judgeModel].map((name) => (name === NONE ? null : name));
      const known = (await session.call('models.list', {})).models.map(({ name }) => name);
      const unknown = [activeModel, judgeModel].find(
        (name) => name && !known.includes(name) && !name.startsWith(CHECKPOINT_PREFIX),
      );
      if (unknown) throw new AppError('input', `There is no model "${unknown}". See "framejudge models".`);
      await session.call('models.defaults', { activeModel, judgeModel });
      await list();
    });

  withServerFlags(models.command('offered [name]'))
    .description("ask a model's server, or the one that the flags name, which models it has")
    .action(async (name: string | undefined, flags: Flags) => {
      if (!name && !flags.preset && !flags.server)
        throw new AppError('input', 'Name a model, or give --preset or --server.');
      const base = name ? await findModel(session, name) : blankForm(flags.preset ?? 'custom');
      const form = Object.keys(flags).length ? servedForm(base, cleared(flags)) : undefined;
      const offered = await session.call('models.offered', { name: name ?? '', form });
      session.print(offered, () => offeredText(offered));
    });

  models
    .command('setup <name>')
    .description('download what a model on this computer needs: one in the config, or hf:OWNER/NAME')
    .option('--update', "also move to the hub's newest commit")
    .addOption(yesOption())
    .action(async (name: string, { update }: { update?: boolean }) => {
      session.print(await setUpModel(session, name, update), () => `"${name}" is set up.`);
    });

  models
    .command('test <name>')
    .addOption(yesOption())
    .description('send a small picture or clip to each of its endpoints, or load and ask a model on this computer')
    .action(async (name: string) => {
      const { python, sendClips } =
        (await session.call('models.list', {})).models.find((model) => model.name === name) ?? {};
      if (python || sendClips) session.fetchFfmpegIfMissing();
      const result = await session.call('models.test', { name });
      session.warn(result.warnings);
      session.print(result, () =>
        result.pictureError
          ? `It answers text but refused a picture or clip, so it can judge but cannot be evaluated. ${result.pictureError}`
          : `Connected in ${result.seconds.toFixed(1)} s. Asked for the colour of an orange square, it said: ${result.reply}`,
      );
    });

  models
    .command('log <name>')
    .description('the end of what a model on this computer has printed')
    .action(async (name: string) => {
      if (!name.startsWith(CHECKPOINT_PREFIX)) await findModel(session, name);
      const log = await session.call('models.log', { name });
      session.print({ log }, () => log || 'It has printed nothing.');
    });
}
