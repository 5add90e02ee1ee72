// Chooses a model's device and precision, and refuses weights that will not fit.
import { totalmem } from 'node:os';
import { AppError } from '../../../shared/errors';
import type { Dtype } from '../../../shared/local-models';
import { fileSize } from '../../../shared/text';
import type { Weights } from './checkpoint';

export interface Device {
  /** `cpu`, `mps` or `cuda:0`. */
  device: string;
  memory: number;
  bfloat16: boolean;
}

export interface Placement {
  device: string;
  dtype: Dtype;
  /** Of the weights, and of the device. */
  bytes: number;
  memory: number;
}

/** The weights may take this much of a device. The rest is for the frames and the system. */
export const USABLE_SHARE = 0.9;
/** Most CPUs are several times slower in 16 bits, so those are only for weights that would take more than this. */
const FLOAT32_SHARE = 0.6;

/** A container's limit, where there is one. */
export const systemMemory = (): number => Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);

const bytesIn = ({ parameters, fixedBytes }: Weights, dtype: Dtype): number =>
  fixedBytes + parameters * (dtype === 'float32' ? 4 : 2);

/** By each device's whole memory and not by what is free, so that the same command chooses the same again. */
export function place(
  wanted: { name: string; device?: string; dtype?: Dtype },
  weights: Weights,
  accelerators: Device[],
  cpuMemory = systemMemory(),
): Placement {
  const devices = [...accelerators, { device: 'cpu', memory: cpuMemory, bfloat16: true }];
  const found = devices.find(({ device }) => !wanted.device || [device, device.split(':')[0]].includes(wanted.device));
  if (!found)
    throw new AppError(
      'config',
      `"${wanted.name}" is set to the device ${wanted.device}, and torch finds only ${devices.map(({ device }) => device).join(', ')}. Change its device, or check the GPU's driver.`,
    );
  const { device, memory, bfloat16 } = found;
  const takesFloat32 = device === 'cpu' && bytesIn(weights, 'float32') <= FLOAT32_SHARE * memory;
  const dtype = wanted.dtype ?? (takesFloat32 ? 'float32' : bfloat16 ? 'bfloat16' : 'float16');
  const bytes = bytesIn(weights, dtype);
  if (bytes <= USABLE_SHARE * memory) return { device, dtype, bytes, memory };
  const fits = (room: number) => bytesIn(weights, 'bfloat16') <= USABLE_SHARE * room;
  const fix = fits(memory)
    ? 'Set its dtype to bfloat16'
    : device.startsWith('cuda') && fits(cpuMemory)
      ? 'Choose a smaller model, or set its device to cpu, which is slow'
      : 'Choose a smaller model, or serve this one on a larger machine';
  throw new AppError(
    'config',
    `The weights of "${wanted.name}" will not fit: they take ${fileSize(bytes)} in ${dtype}, and ${device === 'cpu' ? 'this computer' : `the GPU (${device})`} has ${fileSize(memory)} of memory. ${fix}.`,
  );
}
