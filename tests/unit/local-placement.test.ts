import { describe, expect, test } from 'vitest';
import { place } from '../../src/main/models/transformers/placement';
import { chooseTorch } from '../../src/main/setup/python';

const GB = 1e9;
const billions = (count: number) => ({ parameters: count * 1e9, fixedBytes: 0 });
const gpu = (device: string, memory: number, bfloat16 = true) => ({ device, memory: memory * GB, bfloat16 });

describe('the device and precision, with 16 GB of memory', () => {
  const chosen = (wanted: object, size: number, gpus: ReturnType<typeof gpu>[] = []) => {
    const { device, dtype } = place({ name: 'm', ...wanted }, billions(size), gpus, 16 * GB);
    return `${device} ${dtype}`;
  };

  test.each([
    [{}, 2, [], 'cpu float32'],
    [{}, 4, [], 'cpu bfloat16'],
    [{}, 2, [gpu('cuda:0', 8)], 'cuda:0 bfloat16'],
    [{}, 2, [gpu('cuda:0', 8, false)], 'cuda:0 float16'],
    [{}, 2, [gpu('mps', 11)], 'mps bfloat16'],
    [{ device: 'cpu' }, 2, [gpu('cuda:0', 8)], 'cpu float32'],
    [{ device: 'cuda', dtype: 'float32' }, 1, [gpu('cuda:0', 8), gpu('cuda:1', 24)], 'cuda:0 float32'],
    [{ device: 'cuda:1' }, 7, [gpu('cuda:0', 8), gpu('cuda:1', 24)], 'cuda:1 bfloat16'],
  ])('%o, %d billion parameters, %o', (wanted, size, gpus, expected) => {
    expect(chosen(wanted, size, gpus)).toBe(expected);
  });

  test.each([
    [{}, 8, [], /take 16(\.0)? GB in bfloat16, and this computer has 16(\.0)? GB.*smaller model/],
    [{ dtype: 'float32' }, 4, [], /Set its dtype to bfloat16/],
    [{}, 7, [gpu('cuda:0', 8)], /GPU \(cuda:0\).*set its device to cpu/],
    [{ device: 'mps' }, 1, [], /torch finds only cpu/],
  ])('%o, %d billion parameters, %o is refused', (wanted, size, gpus, message) => {
    expect(() => chosen(wanted, size, gpus)).toThrow(message);
  });
});

test.each([
  // System, an NVIDIA GPU, PyTorch's index in reach, FRAMEJUDGE_TORCH_BUILD; then uv's backend and the gigabytes shown.
  ['linux', false, true, '', 'cpu', 0.3],
  ['linux', true, true, '', 'auto', 3.2],
  ['linux', false, false, '', undefined, 3.2],
  ['win32', true, true, '', 'auto', 3.2],
  ['win32', false, true, '', undefined, 0.3],
  ['darwin', false, true, '', undefined, 0.3],
  ['linux', false, true, 'pypi', undefined, 3.2],
  ['linux', false, false, 'rocm7.2', 'rocm7.2', 3.2],
])('the build of torch for %s, %s, %s, "%s"', async (platform, nvidia, reaches, named, backend, gigabytes) => {
  const build = await chooseTorch(
    { platform, hasNvidia: async () => nvidia, reachesTorchIndex: async () => reaches },
    named,
  );
  expect([build.backend, build.bytes / GB]).toEqual([backend, gigabytes]);
});
