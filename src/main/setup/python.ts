// Makes the private Python environment, with the build of torch that suits this computer.
import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { promisify } from 'node:util';
import type { Transfer } from '../datasets/download/http';
import { Staging } from '../datasets/download/staging';
import { isFile } from '../formats/source';
import { writeWhole } from '../formats/write';
import {
  environmentPaths,
  isEnvironmentReady,
  REQUIREMENTS,
  requirementsDigest,
} from '../models/transformers/environment';
import { findUv, runUv } from './uv';

export interface TorchBuild {
  /** For uv's `--torch-backend`, which installs from PyTorch's own index. Without one, torch comes from PyPI. */
  backend?: string;
  /** Roughly, for all of the packages: what is downloaded, and what they take on disk. */
  bytes: number;
  diskBytes: number;
}

interface Machine {
  platform: string;
  hasNvidia(): Promise<boolean>;
  reachesTorchIndex(): Promise<boolean>;
}

const PYTHON_VERSIONS = '>=3.11,<3.15';
const WITH_CUDA = { bytes: 3.2e9, diskBytes: 6e9 };
const WITHOUT_CUDA = { bytes: 0.3e9, diskBytes: 1.2e9 };
const PROBE_MS = 5000;

const succeeds = (attempt: Promise<unknown>): Promise<boolean> =>
  attempt.then(
    (result) => result !== false,
    () => false,
  );

const THIS_MACHINE: Machine = {
  platform: process.platform,
  hasNvidia: () => succeeds(promisify(execFile)('nvidia-smi', ['-L'], { timeout: 4 * PROBE_MS })),
  reachesTorchIndex: () =>
    succeeds(
      fetch('https://download.pytorch.org/whl/cpu/', { method: 'HEAD', signal: AbortSignal.timeout(PROBE_MS) }).then(
        ({ ok }) => ok,
      ),
    ),
};

/** PyPI's torch has CUDA on Linux, MPS on a Mac, and neither on Windows. It is also all that many company networks reach. */
export async function chooseTorch(
  machine = THIS_MACHINE,
  named = process.env.FRAMEJUDGE_TORCH_BUILD,
): Promise<TorchBuild> {
  const fromPypi = machine.platform === 'linux' ? WITH_CUDA : WITHOUT_CUDA;
  if (named === 'pypi' || machine.platform === 'darwin') return fromPypi;
  if (named) return { backend: named, ...(named === 'cpu' ? WITHOUT_CUDA : WITH_CUDA) };
  const hasNvidia = await machine.hasNvidia();
  if ((!hasNvidia && machine.platform === 'win32') || !(await machine.reachesTorchIndex())) return fromPypi;
  return hasNvidia ? { backend: 'auto', ...WITH_CUDA } : { backend: 'cpu', ...WITHOUT_CUDA };
}

/** One process at a time. A second one waits, and finds it done. */
export function makeEnvironment({ backend }: TorchBuild, transfer: Transfer): Promise<void> {
  const { home, venv, python, marker } = environmentPaths();
  return new Staging(home, transfer).whileLocked('venv', async () => {
    if (isEnvironmentReady()) return;
    const uv = await findUv(transfer);
    if (!isFile(python)) {
      rmSync(venv, { recursive: true, force: true });
      await runUv(uv, ['venv', '--no-project', '--python', PYTHON_VERSIONS, venv], transfer);
    }
    rmSync(marker, { force: true });
    const source = backend ? ['--torch-backend', backend] : [];
    await runUv(uv, ['pip', 'install', '--python', python, '--requirements', REQUIREMENTS, ...source], transfer);
    writeWhole(marker, requirementsDigest());
  });
}
