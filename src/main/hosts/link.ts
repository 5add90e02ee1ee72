// Calls in both directions between two processes.
import { type AppError, fromResult, type Result, toResult } from '../../shared/errors';

export type Message = { id: number; name: string; args: unknown[] } | { id: number; result: Result<unknown> };
type Methods<T> = { [K in keyof T]: (...args: never[]) => Promise<unknown> };

export class Link<Local extends Methods<Local>, Remote extends Methods<Remote>> {
  private readonly waiting = new Map<number, (result: Result<unknown>) => void>();
  private nextId = 0;

  constructor(
    private readonly local: Local,
    private readonly send: (message: Message) => void,
  ) {}

  async call<K extends keyof Remote & string>(
    name: K,
    ...args: Parameters<Remote[K]>
  ): Promise<Awaited<ReturnType<Remote[K]>>> {
    const id = this.nextId++;
    const result = await new Promise<Result<unknown>>((resolve) => {
      this.waiting.set(id, resolve);
      this.send({ id, name, args });
    });
    return fromResult(result) as Awaited<ReturnType<Remote[K]>>;
  }

  async receive(message: Message): Promise<void> {
    if ('name' in message) {
      const result = await toResult(() => this.local[message.name as keyof Local](...(message.args as never[])));
      return this.send({ id: message.id, result });
    }
    this.waiting.get(message.id)?.(message.result);
    this.waiting.delete(message.id);
  }

  /** Fails the calls that will now never be answered. */
  sever({ kind, message }: AppError): void {
    for (const resolve of this.waiting.values()) resolve({ ok: false, error: { kind, message } });
    this.waiting.clear();
  }
}
