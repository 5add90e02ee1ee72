import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diskFile } from '../../src/main/formats/source';
import { readSubtitles } from '../../src/main/formats/subtitles';
import { scanVideos } from '../../src/main/media/library';
import { scratch, write } from '../support/files';

const read = (name: string, text: string) =>
  readSubtitles(diskFile(write(join(scratch(), name), text))).map(({ start, text }) => `${start} ${text}`);
const timing = (start: string, end: string) => `00:00:${start} --> 00:00:${end}`;
const [FIRST, SECOND] = [timing('01,000', '02,000'), timing('03,000', '04,000')];

test.each([
  ['if x < 3 and y > 5 stop', 'if x < 3 and y > 5 stop'],
  ['a<b and c>d, <inaudible> I <3 it ->', 'a<b and c>d, <inaudible> I <3 it ->'],
  ['Paris --> Rome', 'Paris --> Rome'],
  ['it&#39;s &quot;ok&quot; &#x41;&eacute; R&D &amp;lt; &lt;i&gt;', 'it\'s "ok" Aé R&D &lt; <i>'],
  ['{\\an8}<font color="red"><I>one</I></font><br>two', 'one two'],
  ['<v.loud Ann Lee><c.red>one</c> <lang en>two</lang></v>', 'one two'],
])('the cue %s', (cue, text) => {
  expect(read('a.srt', `1\n${FIRST}\n${cue}\n`)).toEqual([`1 ${text}`]);
  expect(read('a.vtt', `WEBVTT\n\n${FIRST}\n${cue}\n`)).toEqual([`1 ${text}`]);
});

test.each([
  ['no blank line between cues', `1\n${FIRST}\nGate\n42\n2\n${SECOND}\nShut`],
  ['no blank line and no numbers', `${FIRST}\nGate\n42\n${SECOND}\nShut`],
  ['a blank line after every line', `1\n\n${FIRST}\n\nGate\n\n42\n\n\n2\n\n${SECOND}\n\nShut\n\n`],
  ['labels and notes', `WEBVTT\n\nNOTE one\n\nin\n${FIRST}\nGate 42\n\nNOTE two\nmore\n\nout\n${SECOND}\nShut`],
])('%s', (_, text) => expect(read('a.srt', text)).toEqual(['1 Gate 42', '3 Shut']));

test('rolling captions give each line once, and a line that is said twice stays', () => {
  const cues = [
    [timing('00.000', '02.990'), ' ', 'first<00:00:00.800><c> rinse</c>'],
    [timing('02.990', '03.000'), 'first\u00a0rinse', ' '],
    [timing('03.000', '05.990'), 'first rinse', 'then<00:00:03.800><c> boil</c>'],
    [timing('05.990', '06.000'), 'then boil', ' '],
    [timing('06.000', '09.000'), 'then boil', 'then<00:00:06.800><c> boil</c>'],
  ];
  const text = `WEBVTT\nKind: captions\n\n${cues.map((lines) => lines.join('\n')).join('\n\n')}\n`;
  expect(read('a.vtt', text)).toEqual(['0 first rinse', '3 then boil', '6 then boil']);
  expect(read('a.srt', `1\n${FIRST}\nNo\n\n2\n${SECOND}\nNo\nNever\n`)).toEqual(['1 No', '3 No Never']);
});

test('SubStation Alpha is read, and is found beside a video unless there is an SRT', () => {
  const text = [
    '[V4+ Styles]\nFormat: Name, Fontname\n[Events]',
    'Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text',
    'Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,not shown',
    'Dialogue: 0,0:00:01.50,0:00:02.00,Default,,0,0,0,,{\\i1}Well,{\\i0}\\Nyes',
    'Dialogue: 0,0:00:02.00,0:00:03.00,Default,,0,0,0,,{\\p1}m 0 0 l 9 9',
  ].join('\n');
  expect(read('a.ass', text)).toEqual(['1.5 Well, yes']);
  const folder = scratch();
  for (const name of ['a.mp4', 'a.en.ass', 'b.mp4', 'b.ass', 'b.srt']) write(join(folder, name), '');
  const found = (path: string) => [...scanVideos(path).values()].map(({ info }) => info.subtitles);
  expect(found(folder)).toEqual([join(folder, 'a.en.ass'), join(folder, 'b.srt')]);
  expect(found(join(folder, 'a.mp4'))).toEqual([join(folder, 'a.en.ass')]);
});
