import { resolve } from 'node:path';
import { attachGaze, listFixations, listGazeVideos, renderDataset, renderOverlay } from '../../datasets/gaze';
import { gazeVideo } from '../../eval/dataset-views';
import { answerQuestion, nextQuestion } from '../../eval/quiz';
import { gazeColumns } from '../../formats/gaze/read';
import { currentTask } from '../../formats/task';
import { gazeTrack } from '../../media/gaze-track';
import { withChoicesOf } from './files';
import type { Handlers } from './types';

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
  'gaze.render': (input, open) => renderOverlay(open(), input, currentTask().signal),
  'gaze.renderDataset': (input, open) => renderDataset(open(), input, currentTask().signal),
  'gaze.fixations': (input, open) => listFixations(input, open),
  'quiz.next': (input, open) => nextQuestion(open(), input),
  'quiz.answer': (input, open) => answerQuestion(open(), input),
};
