// Only Windows refuses in this way, so the refusal is acted here.
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { renamePatiently } from '../../src/main/formats/rename';
import { scratch, write } from '../support/files';

vi.mock('node:fs', async (original) => {
  const real = await original<typeof import('node:fs')>();
  return { ...real, renameSync: vi.fn(real.renameSync) };
});

test('on Windows a rename waits for a file that is held, and for nothing else', () => {
  const from = write(join(scratch(), 'new'), 'text');
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  vi.mocked(renameSync).mockImplementationOnce(() => {
    throw Object.assign(new Error('held'), { code: 'EPERM' });
  });
  renamePatiently(from, `${from}.json`);
  expect(existsSync(`${from}.json`)).toBe(true);
  expect(() => renamePatiently(from, `${from}.json`)).toThrow(/ENOENT/);
  expect(renameSync).toHaveBeenCalledTimes(3);
});
