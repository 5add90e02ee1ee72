import type { Check } from '../../../shared/api';
import { AppError, messageOf } from '../../../shared/errors';
import { count } from '../../../shared/text';
import type { Services } from '../../eval/services';
import { RESTORE_IT } from '../../formats/faults';
import { ffmpegPath, ffmpegVersion, runFfmpeg } from '../../media/ffmpeg';
import { loadSharp } from '../../media/sharp';
import { FORMAT } from '../../store/migrations/index';
import { UpgradeDue } from './types';

async function checkFfmpeg(): Promise<string> {
  const version = (await ffmpegVersion()) ?? 'of unknown version';
  const [, major, minor] = /^n?(\d+)\.(\d+)/.exec(version) ?? [];
  if (Number(major) + Number(minor) / 10 < 5.1)
    throw new AppError('config', `${ffmpegPath()} is ffmpeg ${version}. Install 5.1 or later.`);
  if (!(await runFfmpeg(['-encoders'])).output.includes('libx264')) {
    throw new AppError(
      'config',
      `${ffmpegPath()} lacks libx264, which the demo and playback copies need. Set FRAMEJUDGE_FFMPEG to a build that has it.`,
    );
  }
  return `${version} at ${ffmpegPath()}`;
}

function checkPictures(): string {
  const { versions } = loadSharp();
  return `sharp ${versions.sharp}, ${'emscripten' in versions ? 'WebAssembly' : 'native'} build`;
}

function checkWorkspace({ store }: Services): string {
  const verdict = store.db.pragma<string>('quick_check');
  if (verdict !== 'ok')
    throw new AppError('input', `The database in ${store.folder} is damaged (${verdict}). ${RESTORE_IT}`);
  return `${store.folder}: format ${FORMAT}, ${count(store.datasets.list().length, 'dataset')}, ${count(store.runs.list().length, 'run')}`;
}

async function checkConfig({ models }: Services): Promise<string> {
  const { file, models: all, activeModel, judgeModel } = await models.list();
  for (const name of [activeModel, judgeModel]) if (name !== null) models.identity(name);
  const problems = all.flatMap((model) => model.problem ?? []);
  if (problems.length) throw new AppError('config', problems.join('\n'));
  return `${file}: ${count(all.filter((model) => !model.baseline).length, 'model')}`;
}

export function runChecks(open: () => Services): Promise<Check[]> {
  const checks: Record<string, () => string | Promise<string>> = {
    node: () => process.versions.node,
    ffmpeg: checkFfmpeg,
    pictures: checkPictures,
    workspace: () => checkWorkspace(open()),
    config: () => checkConfig(open()),
  };
  return Promise.all(
    Object.entries(checks).map(async ([name, check]) => {
      try {
        return { name, ok: true, detail: await check() };
      } catch (error) {
        if (error instanceof UpgradeDue) throw error;
        return { name, ok: false, detail: messageOf(error) };
      }
    }),
  );
}
