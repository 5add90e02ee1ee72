import { existsSync } from 'node:fs';
import { inRoot, installedTool, installFromConda, onPath, SetupError, windows } from './shell.js';

const BINARIES = ['bin/ffmpeg', 'Library/bin/ffmpeg.exe'];

export function installFfmpeg() {
  return installFromConda('ffmpeg', 'ffmpeg');
}

/** With `own`, gets conda-forge's current build even where the system has an ffmpeg: the media tests run on each one found. */
export function ensureFfmpeg({ own = false } = {}) {
  const bundled = inRoot('node_modules/ffmpeg-static', windows ? 'ffmpeg.exe' : 'ffmpeg');
  const elsewhere = process.env.FRAMEJUDGE_FFMPEG || existsSync(bundled) || onPath('ffmpeg');
  if (installedTool('ffmpeg', BINARIES) || (elsewhere && !own) || installFfmpeg()) return;
  const command =
    { darwin: 'brew install ffmpeg', win32: 'winget install Gyan.FFmpeg' }[process.platform] ??
    'sudo apt-get install ffmpeg';
  throw new SetupError(`ffmpeg is missing and could not be fetched. Install it with: ${command}`);
}
