import { appendFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openSource } from '../../src/main/formats/source';
import { scratch, write } from '../support/files';
import { zipOf } from '../support/saving';

const TABLE = 'media,question\na.mp4,Why?\n';
/** Offsets within an entry of the index, and within the record that ends a zip. */
const [FLAGS, METHOD, PACKED_SIZE, SIZE, INDEX_START] = [8, 10, 20, 24, 16];

const lastEntry = (zip: Buffer) => zip.subarray(zip.lastIndexOf('PK\x01\x02'));
const filesOf = (zip: Buffer) => openSource(write(join(scratch(), 'a.zip'), zip)).files;

/** A table, then a last entry of 3 GB, which is a hole in the file. */
function largeZip(lastName: string): string {
  const size = 3 * 2 ** 30;
  const zip = zipOf({ 'questions.csv': TABLE, [lastName]: 'x' });
  const end = zip.subarray(-22);
  const indexStart = end.readUInt32LE(INDEX_START);
  for (const field of [PACKED_SIZE, SIZE]) lastEntry(zip).writeUInt32LE(size, field);
  end.writeUInt32LE(indexStart + size, INDEX_START);
  const path = write(join(scratch(), 'large.zip'), zip.subarray(0, indexStart));
  truncateSync(path, indexStart + size);
  appendFileSync(path, zip.subarray(indexStart));
  return path;
}

test.skipIf(process.platform === 'win32')('a zip may hold gigabytes of video, but not of tables', () => {
  const { files } = openSource(largeZip('videos/a.MP4'));
  expect(files.map(({ name }) => name)).toEqual(['questions.csv', 'videos/a.MP4']);
  expect(files[0].text()).toBe(TABLE);
  expect(files[1].bytes).toThrow(/a\.MP4 holds 3072 MB, over the limit of 400 MB/);
  expect(() => openSource(largeZip('more.csv'))).toThrow(/once unzipped, holds 3073 MB.*Unzip it/);
});

test.each([
  [FLAGS, 1, /a\.zip is not a readable zip \(a\.csv needs a password\)/],
  [METHOD, 12, /a\.csv is packed by a method other than Deflate/],
  [PACKED_SIZE, 60_000, /its sizes do not match its content/],
  [0, 0, /its index is damaged/],
])('an entry with field %i set to %i is refused', (field, value, message) => {
  const zip = zipOf({ 'a.csv': TABLE });
  lastEntry(zip).writeUInt16LE(value, field);
  expect(() => filesOf(zip).map((file) => file.text())).toThrow(message);
});

test('a zip that is empty or cut short says so', () => {
  for (const length of [0, 30])
    expect(() => filesOf(zipOf({ 'a.csv': TABLE }).subarray(0, length))).toThrow(/may have been cut short/);
});

test('a name is UTF-8 where it can be, as macOS writes it, and otherwise in the code page of the format', () => {
  const names = [Buffer.from('fü.csv'), Buffer.from('f\x81r.csv', 'latin1')].map((name) => {
    const zip = zipOf({ 'abc.csv': TABLE });
    name.copy(zip, zip.lastIndexOf('abc.csv'));
    return filesOf(zip)[0].name;
  });
  expect(names).toEqual(['fü.csv', 'für.csv']);
});
