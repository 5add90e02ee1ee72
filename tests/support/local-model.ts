// Checkpoints of a few bytes, and a program that answers as the transformers process does, for tests that have no torch.
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { readLines, scratch, write } from './files';

/** The programs here are scripts with a `#!` line. */
export const RUNS_SCRIPTS = process.platform !== 'win32';

/** A header alone, which is all that FrameJudge reads of the weights. */
export function safetensors(parameters: number, padding = 0): Buffer {
  const header = Buffer.from(
    JSON.stringify({ weight: { dtype: 'BF16', shape: [parameters], data_offsets: [0, 2 * parameters] } }),
  );
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(header.length));
  return Buffer.concat([length, header, Buffer.alloc(padding, 7)]);
}

export const checkpointFiles = (parameters = 1000, padding = 0): Record<string, string | Buffer> => ({
  'config.json': '{"model_type": "smolvlm"}',
  'preprocessor_config.json': '{}',
  'tokenizer_config.json': '{"eos_token": "."}',
  'model.safetensors': safetensors(parameters, padding),
});

export const adapterFiles = (base: string): Record<string, string | Buffer> => ({
  'adapter_config.json': JSON.stringify({ base_model_name_or_path: base }),
  'adapter_model.safetensors': safetensors(10),
});

export function writeFolder(folder: string, files = checkpointFiles()): string {
  for (const [name, content] of Object.entries(files)) write(join(folder, name), content);
  return folder;
}

export function writeScript(path: string, source: string): string {
  chmodSync(write(path, `#!${process.execPath}\n${source}`), 0o755);
  return path;
}

interface Behaviour {
  accelerators?: object[];
  /** By a word of the prompt: what is sent in place of the usual answer, or `kill`. */
  when?: Record<string, object | 'kill'>;
}

/** It answers `A`, and gives the first label three times the probability of each other. */
export function standInPython(behaviour: Behaviour = {}) {
  const folder = scratch();
  const [log, settings] = [join(folder, 'requests.jsonl'), join(folder, 'behaviour.json')];
  const source = `
    const fs = require('node:fs');
    const behaviour = () => JSON.parse(fs.readFileSync(${JSON.stringify(settings)}, 'utf8'));
    const send = (message) => console.log(JSON.stringify(message));
    send({ accelerators: behaviour().accelerators ?? [] });
    require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const request = JSON.parse(line);
      fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify({ pid: process.pid, ...request }) + '\\n');
      if (!request.messages) return send({});
      const text = request.messages.at(-1).content.map((part) => part.text).join('');
      const [, special] = Object.entries(behaviour().when ?? {}).find(([word]) => text.includes(word)) ?? [];
      if (special === 'kill') return process.kill(process.pid, 'SIGKILL');
      const answer = request.labels ? { probabilities: request.labels.map((_, index) => (index ? 0.1 : 0.3)) } : { text: 'A' };
      send({ ...answer, promptTokens: 100, replyTokens: 1, reusedTokens: 0, seconds: 0.1, obstacle: null, ...special });
    });`;
  const behave = (next: Behaviour) => void write(settings, next);
  behave(behaviour);
  const requests = () => (existsSync(log) ? readLines(log) : []);
  return {
    python: writeScript(join(folder, 'python'), source),
    behave,
    loads: () => requests().filter(({ messages }) => !messages),
    questions: () => requests().filter(({ messages }) => messages),
  };
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
