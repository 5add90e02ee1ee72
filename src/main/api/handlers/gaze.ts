import { resolve } from 'node:path';
import { AppError } from '../../../shared/errors';
import {
  attachGaze,
  gazeVideo,
  listFixations,
  listGazeVideos,
  renderDataset,
  renderOverlay,
} from '../../benchmarks/datasets/gaze';
import { answerQuestion, nextQuestion } from '../../benchmarks/evaluation/quiz';
import type { Services } from '../../benchmarks/services';
import { gazeColumns } from '../../formats/gaze/read';
import { gazeTrack } from '../../media/gaze-track';
import { withChoicesOf } from './files';
import type { Handlers } from './types';

export async function cancellable<T>(
  { media, emit }: Services,
  render: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const signal = media.renderSignal();
  emit({ type: 'progress', work: 'render', share: 0 });
  try {
    return await render(signal);
  } catch (error) {
    throw signal.aborted
      ? new AppError('cancelled', 'The render was cancelled. Finished videos are kept, and no half-written one.')
      : error;
  } finally {
    emit({ type: 'progress', work: 'render', share: -1 });
  }
}

export const gazeHandlers: Handlers<'gaze.' | 'quiz.'> = {
  'gaze.videos': (input, open) => listGazeVideos(open(), input),
  'gaze.video': (input, open) => gazeVideo(open(), input),
  'gaze.track': async ({ media, source }, open) => {
    const { path, info } = open().store.datasets.mediaById(media);
    const gaze = source ?? info.gaze;
    return gaze ? gazeTrack(await open().media.video(path), gaze) : null;
  },
  'gaze.columns': ({ path }, open) => withChoicesOf(open(), () => gazeColumns(resolve(path))),
  'gaze.attach': (input, open) => attachGaze(open(), input),
  'gaze.render': (input, open) => cancellable(open(), (signal) => renderOverlay(open(), input, signal)),
  'gaze.renderDataset': (input, open) => cancellable(open(), (signal) => renderDataset(open(), input, signal)),
  'gaze.cancel': (_, open) => open().media.cancelRenders(),
  'gaze.fixations': (input, open) => listFixations(input, open),
  'quiz.next': (input, open) => nextQuestion(open(), input),
  'quiz.answer': (input, open) => answerQuestion(open(), input),
};
