// Finds ffmpeg and runs it. Versions 5.1 to 9 are supported, and ffprobe is never needed.
import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { toolsFolder } from '../../../bin/setup/tools-folder.js';
import { AppError } from '../../shared/errors';
import { bundledPath, isPackaged } from '../formats/bundled';
import { isFile } from '../formats/source';

const NAME = process.platform === 'win32' ? 'ffmpeg.exe' : 'ffmpeg';
const INSTALL: Record<string, string> = { darwin: 'brew install ffmpeg', win32: 'winget install Gyan.FFmpeg' };
const LOG_LINES = 200;

// Static Linux builds crash on MPEG-TS when they load the system's character sets through its cache. This turns the cache
// off. It is set for the whole process, as fluent-ffmpeg takes no environment.
if (process.platform === 'linux') process.env.GCONV_PATH ??= '';

function fromPackage(): string[] {
  if (isPackaged) return [bundledPath('../ffmpeg/bin', NAME)];
  try {
    return [createRequire(import.meta.url)('ffmpeg-static') ?? ''];
  } catch {
    return [];
  }
}

/** Every ffmpeg at hand, in order of preference. */
export function ffmpegCandidates(): string[] {
  const onPath = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const fetched = join(toolsFolder(bundledPath()), 'ffmpeg');
  const fetchedFolders = isFile(join(fetched, '.complete'))
    ? ['bin', 'Library/bin'].map((folder) => join(fetched, folder))
    : [];
  return [...fromPackage(), ...[...onPath, ...fetchedFolders].map((folder) => join(folder, NAME))].filter(isFile);
}

export function ffmpegPath(): string {
  const setting = process.env.FRAMEJUDGE_FFMPEG;
  if (setting && !isFile(setting))
    throw new AppError('config', `FRAMEJUDGE_FFMPEG names ${setting}, which does not exist. Correct it or unset it.`);
  const found = setting || ffmpegCandidates()[0];
  if (found) return found;
  throw new AppError(
    'config',
    `ffmpeg was not found. Install it with "${INSTALL[process.platform] ?? 'sudo apt-get install ffmpeg'}", or set FRAMEJUDGE_FFMPEG to its path.`,
  );
}

/**
 * The demuxers that may open a user's file. Each reads that one file and nothing else. Left out are playlists, concat
 * scripts, SVG and `image2` patterns, which open other files, and the formats that draw any text file as a video.
 * ffmpeg ignores a name that it does not have.
 */
const MEDIA_FORMATS = [
  'mov,matroska,avi,asf,flv,live_flv,mpegts,mpeg,ogg,mxf,gxf,nut,rm,swf,dv,wtv,ivf,dhav,cine,ser,yuv4mpegpipe',
  'h261,h263,h264,hevc,vvc,av1,obu,m4v,mpegvideo,vc1,dirac,dnxhd,apv,mjpeg,mpjpeg',
  'gif,apng,webp_anim,jpegxl_anim',
  ...'jpeg png webp gif tiff bmp j2k jpegls jpegxl pbm pgm ppm pam pfm exr hdr dpx psd qoi pcx sgi dds sunrast'
    .split(' ')
    .map((picture) => `${picture}_pipe`),
].join();

/** No name is taken for an option or a protocol, and only `formats` are opened. */
export const inputGuard = (formats = MEDIA_FORMATS): string[] => [
  '-protocol_whitelist',
  'file',
  '-format_whitelist',
  formats,
];
export const inputArgs = (path: string, formats?: string): string[] => [...inputGuard(formats), '-i', `file:${path}`];

export interface Ffmpeg {
  stdin: Writable;
  stdout: Readable;
  /** The start and the end of the log. Rejects only if ffmpeg cannot start. */
  done: Promise<{ ok: boolean; log: string }>;
}

export function startFfmpeg(
  args: string[],
  options: { signal?: AbortSignal; onLogLine?: (line: string) => void } = {},
): Ffmpeg {
  const path = ffmpegPath();
  const child = spawn(path, ['-hide_banner', '-nostdin', '-nostats', ...args], {
    signal: options.signal,
    killSignal: 'SIGKILL',
    windowsHide: true,
  });
  const lines: string[] = [];
  let rest = '';
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    const complete = (rest + chunk).split(/\r\n?|\n/);
    rest = complete.pop() ?? '';
    for (const line of complete) {
      options.onLogLine?.(line);
      if (lines.push(line) > 2 * LOG_LINES) lines.splice(LOG_LINES, 1);
    }
  });
  // A broken pipe means that ffmpeg has ended, and its log says why.
  child.stdin.on('error', () => undefined);
  const done: Ffmpeg['done'] = new Promise((resolve, reject) => {
    child.on('error', (error) => {
      if (error.name !== 'AbortError')
        reject(
          new AppError(
            'config',
            `${path} could not be started (${error.message}). Set FRAMEJUDGE_FFMPEG to a working ffmpeg.`,
          ),
        );
    });
    child.on('close', (code) => resolve({ ok: code === 0, log: [...lines, rest].join('\n') }));
  });
  done.catch(() => undefined);
  return { stdin: child.stdin, stdout: child.stdout, done };
}

export async function runFfmpeg(args: string[]): Promise<{ ok: boolean; log: string; output: string }> {
  const ffmpeg = startFfmpeg(args);
  const output = Buffer.concat(await ffmpeg.stdout.toArray()).toString();
  return { ...(await ffmpeg.done), output };
}

export async function ffmpegVersion(): Promise<string | undefined> {
  return /version (n?\d+\.\d+\S*|\S+)/.exec((await runFfmpeg(['-version'])).output)?.[1];
}

/** Goes by a library's version, since a build from git has no release number. */
export async function isBeforeVersion7(): Promise<boolean> {
  return Number(/^libavformat +(\d+)/m.exec((await runFfmpeg(['-version'])).output)?.[1]) < 61;
}

/** The line of a log that best says what went wrong. */
export function failureIn(log: string): string {
  if (log.includes('Format not on whitelist')) return 'it is not in a video or picture format that FrameJudge opens';
  const lines = log.split('\n').filter((line) => line.trim() !== '' && !/^ *Stream #/.test(line));
  const line =
    lines.find((candidate) => /not found|invalid|error|unknown|denied|matches no/i.test(candidate)) ??
    lines.at(-1) ??
    'no output';
  return line.replace(/^(?:\[[^\]]*\] )+/, '').trim();
}
