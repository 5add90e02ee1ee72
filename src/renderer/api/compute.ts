import { fromResult, type Result } from '../../shared/errors';
import type { Computations } from './statistics.worker';

let worker: Worker | undefined;

export async function compute<N extends keyof Computations>(
  name: N,
  input: Parameters<Computations[N]>[0],
): Promise<ReturnType<Computations[N]>> {
  worker ??= new Worker(new URL('./statistics.worker.ts', import.meta.url), { type: 'module' });
  const { port1, port2 } = new MessageChannel();
  const answer = new Promise<Result<ReturnType<Computations[N]>>>((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
  worker.postMessage({ name, input }, [port2]);
  return fromResult(await answer.finally(() => port1.close()));
}
