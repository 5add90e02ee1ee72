// A user's own files in a workspace's folder, some of them named like FrameJudge's.
import { existsSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { scratch, write } from './files';

export const HASH = '0123456789abcdef'.repeat(2);
export const OWN = 'my own work';
const LOOKALIKES = [
  ...['cache/features.npy', `cache/${HASH}/768-0.jpg`, `cache/${HASH}/probe-2.json`, `cache/${HASH}/playback.mp4`],
  ...['cache/derived/run-9.json', `cache/measures/${HASH}`, 'cache/framejudge/a.jpg', 'cache/a.mp4.partial'],
  ...['demo/meta_info.json', 'demo/videos/ball.mp4', 'demo-search/questions.jsonl', 'demo-gaze'],
  ...['prompts/notes.txt', 'prompts/old/custom-open.txt', 'media/holiday.mp4', 'made/quiz/notes.txt'],
  ...[
    'logs/py.log',
    'runs/exp1/results.json',
    'backups/before-upgrade-2020-01-01_00-00-00.tar',
    'backups/a.tar.partial',
  ],
  ...['locks/run-1', 'locks/run-notes', 'locks/restore', 'locks/config', 'locks/setup', '.restoring/notes.txt'],
];

/** Returns a check that all of it is still as it was. */
export function plantOwnFiles(
  workspace: string,
  { more = [], without }: { more?: string[]; without?: string } = {},
): () => void {
  const outside = write(join(scratch(), 'data/set.bin'), OWN);
  const names = [...LOOKALIKES, ...more].filter((name) => !without || !name.startsWith(without));
  const paths = names.map((name) => write(join(workspace, name), `${OWN} `.repeat(2000)));
  const links =
    process.platform === 'win32' ? [] : ['cache/linked', `cache/${'f'.repeat(32)}`, 'media/linked', 'prompts/linked'];
  for (const name of links) symlinkSync(join(outside, '..'), join(workspace, name));
  const state = () => [
    [outside, ...paths].map((path) => existsSync(path) && `${path} ${readFileSync(path, 'utf8')}`),
    links.map((name) => readlinkSync(join(workspace, name))),
  ];
  const before = state();
  return () => expect(state()).toEqual(before);
}
