import { existsSync } from 'node:fs';
import { inRoot, installedTool, installFromConda, onPath, SetupError, windows } from './shell.js';

const BINARIES = ['bin/ffmpeg', 'Library/bin/ffmpeg.exe'];

export const STATIC_FFMPEG = inRoot('node_modules/ffmpeg-static', windows ? 'ffmpeg.exe' : 'ffmpeg');
export const ownFfmpeg = () => installedTool('ffmpeg', BINARIES);

export function installFfmpeg() {
  return installFromConda('ffmpeg', 'ffmpeg');
}

/** With `own`, gets conda-forge's current build even where the system has an ffmpeg: the media tests run on each one found. */
export function ensureFfmpeg({ own = false } = {}) {
  const elsewhere = process.env.FRAMEJUDGE_FFMPEG || existsSync(STATIC_FFMPEG) || onPath('ffmpeg');
  if (ownFfmpeg() || (elsewhere && !own) || installFfmpeg()) return;
  const command =
    { darwin: 'brew install ffmpeg', win32: 'winget install Gyan.FFmpeg' }[process.platform] ??
    'sudo apt-get install ffmpeg';
  throw new SetupError(`ffmpeg is missing and could not be fetched. Install it with: ${command}`);
}
