// Text that is not UTF-8 is refused until its encoding is named, and the workspace then remembers it.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withReadOptions } from '../../src/main/formats/read-options';
import { cli, cliJson } from '../support/cli';
import { scratch, write } from '../support/files';
import { zipOf } from '../support/saving';
import { numberedVideo } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const bytes = (text: string) => Buffer.from(text, 'latin1');
/** łódź in Windows-1250, and 日本 in Shift-JIS. */
const [POLISH, JAPANESE] = ['\xb3\xf3d\x9f', '\x93\xfa\x96\x7b'];
const table = (word: string) => `media,question,answer\na.mp4,Is it ${word}?,yes\n`;
const cue = (word: string) => `1\n00:00:00,000 --> 00:00:02,000\n${word}\n`;
const named = <T>(encoding: string, work: () => T) => withReadOptions({ encoding }, work);

test.each([
  ['windows-1250', bytes(table(POLISH)), 'łódź', 2],
  ['shift_jis', bytes(table(JAPANESE)), '日本', 2],
  ['utf-16le', Buffer.from(table('here'), 'utf16le'), 'here', 1],
])(
  '%s is refused, read once it is named, and remembered until the file changes',
  async (encoding, content, word, line) => {
    const { folder, call } = await openWorkspace();
    const path = write(join(folder, 'quiz.csv'), content);
    const question = async () => {
      await call('import', { path });
      return (await call('datasets.items', { dataset: 'quiz', offset: 0, limit: 1 })).rows[0]?.question;
    };
    await expect(question()).rejects.toThrow(new RegExp(`quiz\\.csv, line ${line}: .* --encoding NAME`));
    expect(await named(encoding, question)).toBe(`Is it ${word}?`);
    expect(await question()).toBe(`Is it ${word}?`);
    write(path, table('naïve'));
    expect(await question()).toBe('Is it naïve?');
    write(path, `\uFEFF${table('naïve')}`);
    expect(await named(encoding, question)).toBe('Is it naïve?');
  },
);

test("a folder's subtitles are named at the import, and reach the model later beside those in UTF-8", async () => {
  const { folder, call, server } = await openWorkspace();
  const path = join(folder, 'clips');
  for (const [from, name] of ['a', 'b'].entries()) numberedVideo(join(path, `${name}.mp4`), { frames: 20, from });
  const refused = write(join(path, 'a.srt'), bytes(cue(POLISH)));
  write(join(path, 'b.srt'), cue('naïve'));
  write(join(path, 'notes.txt'), bytes(`A question of ${POLISH}`));
  const { findings } = await call('import', { path });
  expect(findings.map(({ undecoded }) => undecoded)).toEqual([refused]);
  expect((await named('windows-1250', () => call('import', { path }))).findings).toEqual([]);
  for (const run of (await call('arena.start', { arena: 'clips', step: 'simulate', models: ['m'] })).runs)
    await call('work.wait', { run });
  expect(new Set(server.seen.map(({ text }) => /łódź|naïve/.exec(text)?.[0]))).toEqual(new Set(['łódź', 'naïve']));
});

test('a vote table in a zip is refused by name, previewed, and read as chosen', async () => {
  const { folder, call } = await openWorkspace();
  const path = write(join(folder, 'votes.zip'), zipOf({ 'in/v.csv': bytes(`left,right,winner\n${POLISH},b,left\n`) }));
  const file = join(path, 'in', 'v.csv');
  await expect(call('import', { path })).rejects.toMatchObject({ undecoded: file });
  expect(Buffer.from(await call('files.sample', { path: file })).toString('latin1')).toContain(POLISH);
  await expect(call('files.choose', { path: file, encoding: 'utf-8' })).rejects.toThrow('not UTF-8');
  await call('files.choose', { path: file, encoding: 'windows-1250' });
  await call('import', { path });
  expect((await call('arena.rate', { paths: ['votes'] })).models[0]?.model).toBe('łódź');
});

test("a dataset's gaze is read later in the encoding that its import was given", async () => {
  const { folder, call } = await openWorkspace();
  const questions = [{ question: 'Where?', time_stamp: 1, options: ['A. up', 'B. down'], answer: 'A' }];
  const path = write(join(folder, 'set/qa/past_scene_recall.json'), [{ video_path: 'a.mp4', questions }]);
  numberedVideo(join(folder, 'set/videos/a.mp4'), { frames: 20 });
  write(join(folder, 'set/gaze/a.csv'), bytes('time,x,y,pupil \xb5m\n0,0.5,0.5,3\n1,0.5,0.5,3\n'));
  await call('import', { path });
  await expect(call('gaze.track', { media: 1 })).rejects.toThrow(/a\.csv, line 1: .* --encoding FILE=NAME/);
  await named('windows-1252', () => call('import', { path }));
  expect((await call('gaze.track', { media: 1 }))?.points.length).toBe(20);
});

test('the command line: both flags, a later run without them, and one file of two', async () => {
  const folder = scratch();
  const workspace = ['--workspace', join(folder, 'workspace')];
  numberedVideo(join(folder, 'a.mp4'), { frames: 10 });
  const quiz = write(join(folder, 'quiz.csv'), bytes(`media,question,A,B,C,answer\na.mp4,${POLISH}?,x,y,z,1\n`));
  const run = (...flags: string[]) => cliJson(['run', quiz, '--model', 'baseline-blind', ...flags, ...workspace]);
  expect(await run()).toMatchObject({ status: 2, json: { error: { message: expect.stringContaining('--encoding') } } });
  expect((await run('--encoding', 'cp1250')).json.error.message).toContain('--answer-is');
  expect((await run('--encoding', 'cp1250', '--answer-is', 'index0')).status).toBe(0);
  expect((await run()).json).toMatchObject({ run_id: 1, spent: { calls: 1 } });

  const results = write(join(folder, 'm.csv'), 'media,question,A,B,C,prediction\na.mp4,łódź?,x,y,z,B\n');
  const flags = ['--dataset', quiz, '--encoding', `${quiz}=windows-1250`, '--answer-is', 'index0'];
  expect((await cliJson(['score', results, ...flags])).json.tasks.custom.correct).toBe(1);
  const gaze = write(join(folder, 'gaze.csv'), bytes('time,x,y,\xb5m\n0,0.5,0.5,3\n1,0.5,0.5,3\n'));
  expect((await cliJson(['gaze', 'fixations', gaze, '--encoding', 'latin1'])).json.samples).toBe(2);
  expect(await cli(['score', results, '--encoding', 'polish'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('such as windows-1252'),
  });
});
