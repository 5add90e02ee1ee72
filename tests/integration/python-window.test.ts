import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines, write } from '../support/files';
import { HAS_PYTHON } from '../support/python';
import { ffmpeg, numberedVideo, numberOn } from '../support/videos';
import { openWorkspace } from '../support/workspace';

const WRAPPER = `import json
class Mine:
  def Run(self, file, inp, start, end):
    return json.dumps([file, start, end])
`;

test.skipIf(!HAS_PYTHON)('a Python model is handed the window alone, with its times in that clip', async () => {
  const { folder, workspace, config, call, bring, run } = await openWorkspace();
  write(join(workspace, 'Mine.py'), WRAPPER);
  write(config, { models: { py: { model_type: 'python', module: 'Mine.py' } } });
  const video = numberedVideo(join(folder, 'clip.mp4'), { frames: 100 });
  const rows = [{ id: 'part', start: 2, end: 4 }, { id: 'whole' }].map((row) => ({
    media: 'clip.mp4',
    question: 'What?',
    ...row,
  }));
  const { id, warnings } = await run({
    dataset: await bring(write(join(folder, 'set.jsonl'), jsonLines(rows))),
    model: 'py',
  });
  const given = async (item: string) =>
    JSON.parse((await call('runs.result', { run: id, item })).answer.reply?.text ?? '');

  const [clip, ...window] = await given('part');
  const frame = (filter: string) => numberOn(ffmpeg(['-i', clip, '-vf', filter, '-frames:v', '1', '-f', 'mjpeg', '-']));
  expect([await frame('null'), await frame('reverse'), window, warnings]).toEqual([20, 40, [0, 2], []]);
  expect(await given('whole')).toEqual([video, 0, 10]);
});
