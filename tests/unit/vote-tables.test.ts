import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mergeRecords } from '../../src/main/arena/files/identity';
import { readBattles } from '../../src/main/arena/files/read';
import { scratch, write } from '../support/files';

const read = (...lines: string[]) => readBattles(write(join(scratch(), 'votes.csv'), lines.join('\n')));

test('battles and votes keep the identities that workspaces have stored', async () => {
  const { records } = await read(
    'id,left,right,winner,worker',
    '7,x,y,left,w1',
    '7,x,y,tie,w2',
    '7,x,y,left,w1',
    ',x,y,right,w1',
    ',x,y,right,w1',
  );
  const merged = mergeRecords([records, records]);
  expect(merged.map(({ uid, votes }) => [uid, ...votes.map((vote) => vote.uid)].join(' '))).toMatchInlineSnapshot(`
    [
      "b6e496d01cf57f21d8f9745c0f40e9ba c8e56299dc232982434f32973e61b6e1 16ac08d424baf436727ef328a3457856",
      "488d5f32e79802a9b9dbd5865cf8be0a c8e56299dc232982434f32973e61b6e1",
      "af7f1d576adc16eb86c8b31e2e1bbc94 984aa7c0c0c7907f97c3008d4eafeaf4",
      "9d54f62741129e674fe418947f30a971 984aa7c0c0c7907f97c3008d4eafeaf4",
    ]
  `);
});

test('a fault names its line after blank lines and cells of several lines', async () => {
  const { findings } = await read(
    'Votes',
    'left,right,winner,note',
    '',
    'x,y,left,"one\n\nthree"',
    ',y,left,',
    'x,y,tie, "a\nb"',
    'x,nan,left,',
  );
  expect(findings.map(({ message }) => /line \d+/.exec(message)?.[0])).toEqual(['line 7', 'line 10']);
});
