// Files that can be read, but may not hold what their writer thinks.
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { battleRecord } from '../support/arena';
import { choiceDataset } from '../support/datasets';
import { filesHolding, jsonLines, write } from '../support/files';
import { workbookOf } from '../support/saving';
import { openWorkspace } from '../support/workspace';

test('a JSON key that is given twice is named with its line, unless both values are the same', async () => {
  const { folder, call } = await openWorkspace();
  const row = (answers: string) => `{"media": "a.mp4", "question": "Is it red?", ${answers}}`;
  const [twice, same] = [row('"answer": "yes", "answer": "no"'), row('"answer": "no", "answer": "no"')];
  const video = '"7": {"speed": [{"question": "Is it fast?", "answer": "yes"}]}';
  const files = {
    'lines.jsonl': [`${same}\n${twice}\n`, 'answer'],
    'damaged.jsonl': [`{"media": \n${twice}\n`, 'answer'],
    'battles.json': [`[${JSON.stringify(battleRecord('a', 'b')).slice(0, -1)},\n"model b": "c"}]`, 'model b'],
    'list.json': [`[\n${twice}]`, 'answer'],
    'yes_no.json': [`{${video},\n${video.replace('fast', 'slow')}}`, '7'],
  };
  for (const [name, [text, key]] of Object.entries(files)) {
    const { findings } = await call('import', { path: write(join(folder, name), text) });
    expect(findings.filter(({ rule }) => rule === 'repeated-key')).toMatchObject([
      { severity: 'warning', message: expect.stringContaining(`${name}, line 2: "${key}" is given twice`) },
    ]);
  }
});

test('a file or a folder with nothing in it is said to be empty', async () => {
  const { folder, call } = await openWorkspace();
  const files = {
    'a.csv': '',
    'b.csv': 'media,question,answer\n,,\n',
    'c.jsonl': '\n',
    'd.json': '[\n]',
    'e.xlsx': workbookOf([['media', 'question']]),
  };
  mkdirSync(join(folder, 'bare'));
  for (const path of [
    join(folder, 'bare'),
    ...Object.entries(files).map(([name, text]) => write(join(folder, name), text)),
  ])
    for (const method of ['import', 'score'] as const)
      await expect(call(method, { path })).rejects.toThrow(`${path} is empty`);
  for (const text of ['name,size\nbox,3\n', '{"name": "box", "size": 3}'])
    await expect(call('import', { path: write(join(folder, 'other.txt'), text) })).rejects.toThrow(
      /Give it one of these/,
    );
});

test.skipIf(process.platform === 'win32')(
  'a release leaves out what a dataset names, or links to, that is not media',
  async () => {
    const { folder, call, bring } = await openWorkspace();
    choiceDataset(folder, 1);
    symlinkSync(write(join(folder, 'private'), 'private words'), join(folder, 'linked.mp4'));
    // As in a Hugging Face cache, where the real files have no ending.
    symlinkSync(write(join(folder, 'blob'), readFileSync(join(folder, 'clip.mp4'))), join(folder, 'cached.mp4'));
    const rows = ['private', 'linked.mp4', 'cached.mp4'].map((media) => ({ media, question: 'Red?', answer: 'no' }));
    const dataset = await bring(write(join(folder, 'theirs.jsonl'), jsonLines(rows)));
    const { path, files, warnings } = await call('release.export', { dataset, out: join(folder, 'release') });
    expect(warnings).toEqual(['2 files left out, being neither video nor picture: private, linked.mp4.']);
    expect([files.includes('cached.mp4'), filesHolding(path, 'private words')]).toEqual([true, []]);
  },
);
