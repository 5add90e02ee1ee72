import type { Outputs } from '../../shared/api';
import { clip } from '../../shared/text';
import { encodeJpeg } from '../media/pictures';
import { CallError, type Model, type Part } from './model';

const SIDE = 64;
const LIMIT_MS = 120_000;

/** Sends one small picture and a line of text. If the picture is refused, tries text alone: that is enough for a judge. */
export async function testConnection(model: Model): Promise<Outputs['models.test']> {
  if (model.readsFiles)
    throw new CallError('fatal', `"${model.name}" needs a video to answer. Try it with a run of one item.`);
  const orange = await encodeJpeg(Buffer.alloc(SIDE * SIDE * 3, Buffer.from([255, 140, 0])), {
    width: SIDE,
    height: SIDE,
  });
  const send = async (parts: Part[], pictureError: string | null) => {
    const started = performance.now();
    const signal = AbortSignal.timeout(LIMIT_MS);
    const reply = await model
      .generate(
        { parts },
        {
          signal,
          content: () => [orange],
          file: () => Promise.reject(new CallError('item', 'This model reads files.')),
        },
      )
      .catch((error) => {
        throw signal.aborted
          ? new CallError(
              'fatal',
              `${model.identity.server} gave no reply within ${LIMIT_MS / 1000} s. Check that it has loaded the model.`,
            )
          : error;
      });
    return { seconds: (performance.now() - started) / 1000, reply: clip(reply.text ?? '', 200), pictureError };
  };
  const picture: Part = { type: 'media', media: { path: '', kind: 'image', frames: 1, maxSide: SIDE } };
  try {
    return await send([picture, { type: 'text', text: 'Name the colour of this picture in one word.' }], null);
  } catch (error) {
    if (!(error instanceof CallError) || error.failure !== 'item') throw error;
    return send([{ type: 'text', text: 'Reply with the word "ready".' }], error.message);
  }
}
