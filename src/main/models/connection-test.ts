import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../shared/errors';
import type { TestResult } from '../../shared/models';
import { clip } from '../../shared/text';
import { encodeVideo } from '../media/encode';
import { encodeJpeg } from '../media/pictures';
import { type CallContext, CallError, type Model, type Part } from './model';

const SIZE = { width: 64, height: 64 };
const CLIP = { seconds: 2, rate: 4 };
const LIMIT_MS = 120_000;

async function probe(model: Model, folder: string): Promise<TestResult> {
  const pixels = Buffer.alloc(SIZE.width * SIZE.height * 3, Buffer.from([255, 140, 0]));
  const orange = await encodeJpeg(pixels, SIZE);
  const path = join(folder, 'orange.mp4');
  if (model.readsFiles) await encodeVideo(Array(CLIP.seconds * CLIP.rate).fill(pixels), SIZE, CLIP.rate, path);
  const isPython = model.readsFiles === true || model.identity.type === 'transformers';

  const send = async (parts: Part[], pictureError: string | null): Promise<TestResult> => {
    const started = performance.now();
    const context: CallContext = {
      // A Python model may take many minutes to load, and has time limits of its own.
      signal: isPython ? new AbortController().signal : AbortSignal.timeout(LIMIT_MS),
      content: () => [orange],
      // As a frame, it is not cut into tiles, which could take a CPU minutes.
      frameTimes: () => [0],
      file: async () => ({ path, start: 0, end: CLIP.seconds, shift: 0, showsMore: false }),
    };
    const reply = await model.generate({ parts }, context).catch((error) => {
      if (!context.signal.aborted) throw error;
      throw new CallError(
        'fatal',
        `${model.identity.server} gave no reply within ${LIMIT_MS / 1000} s. Check that it has loaded the model.`,
      );
    });
    const spent =
      !reply.text && reply.finishReason === 'length' && 'It used up its tokens before it answered. Raise max_tokens.';
    return {
      seconds: (performance.now() - started) / 1000,
      reply: clip((reply.text ?? reply.refusal ?? '').trim(), 200),
      pictureError,
      warnings: [reply.warning, spent].filter((warning) => typeof warning === 'string'),
    };
  };

  const media = { path, kind: model.readsFiles ? 'video' : 'image', frames: 1, maxSide: SIZE.width } as const;
  const question = `Name the colour of this ${model.readsFiles ? 'video' : 'picture'} in one word.`;
  try {
    return await send(
      [
        { type: 'media', media },
        { type: 'text', text: question },
      ],
      null,
    );
  } catch (error) {
    // Local servers often answer media that they cannot read with a 500.
    const refused = error instanceof CallError && (error.failure === 'item' || /HTTP 500/.test(error.message));
    if (isPython || !refused) throw error;
    return send([{ type: 'text', text: 'Reply with the word "ready".' }], error.message);
  }
}

/** Sends a small picture or clip and a line of text. If the picture is refused, tries text alone: that is enough for a judge. */
export async function testConnection(model: Model): Promise<TestResult> {
  const folder = mkdtempSync(join(tmpdir(), 'framejudge-'));
  try {
    return await probe(model, folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** One model at each of its addresses. It passes if any of them answers, with a warning for each that does not. */
export async function testEndpoints(models: Model[]): Promise<TestResult> {
  const tries = await Promise.allSettled(models.map(testConnection));
  const failures = tries.flatMap((attempt) => (attempt.status === 'rejected' ? [attempt.reason] : []));
  const passed = tries.find((attempt) => attempt.status === 'fulfilled');
  if (!passed) throw failures[0];
  return { ...passed.value, warnings: [...passed.value.warnings, ...failures.map(messageOf)] };
}
