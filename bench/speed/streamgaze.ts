// 30 StreamGaze questions on a five-minute video: their frames, a whole run, and a second model's run.
import { join } from 'node:path';
import { TASKS, windowAt } from '../../src/main/benchmarks/streamgaze/tasks';
import { writeWhole } from '../../src/main/formats/write';
import { longVideo, plainDecode } from './footage';
import { FrameRace, framesOf } from './frames';
import { medianOf, type Row, repeated, scratch, seconds } from './measure';
import { BenchWorkspace } from './workspace';

const CHOICE_TASKS = TASKS.filter((task) => !task.startsWith('proactive'));
/** One about every 10 s, past and present by turns. The times are uneven, so that few questions share a frame. */
const QUESTIONS = Array.from({ length: 30 }, (_, number) => ({
  task: CHOICE_TASKS[(number % 2) * 4 + ((number >> 1) % 4)] as string,
  time: 10 * (number + 1) - ((number * 7) % 5),
}));

/** Returns the dataset's folder and its video. */
export async function streamGazeDataset(): Promise<{ dataset: string; video: string }> {
  const dataset = join(scratch(), 'streamgaze');
  for (const [task, own] of Map.groupBy(QUESTIONS, (question) => question.task)) {
    const questions = own.map(({ time }) => ({
      question: `What is in view at ${time} s?`,
      time_stamp: time,
      options: ['A. A cup', 'B. A bird'],
      answer: 'B',
    }));
    writeWhole(join(dataset, 'qa', `${task}.json`), JSON.stringify([{ video_path: 'long.mp4', questions }]));
  }
  return { dataset, video: await longVideo(5, join(dataset, 'videos/original_video')) };
}

export async function streamGazeRows(): Promise<Row[]> {
  const { dataset, video } = await streamGazeDataset();
  const race = new FrameRace(QUESTIONS.map(({ task, time }) => framesOf(video, 16, windowAt(task, time))));
  // By turns, so that a change in the machine's speed reaches each of them.
  const trials = await repeated(async () => {
    const [plain, frames] = [await plainDecode(video), await race.own()];
    const workspace = await BenchWorkspace.open();
    const first = await workspace.evaluate(dataset, 'first', QUESTIONS.length);
    // With its frames cached the run needs no ffmpeg, and with this in ffmpeg's place it could decode nothing.
    Object.assign(workspace.env, { FRAMEJUDGE_FFMPEG: join(workspace.folder, 'models.yaml') });
    const second = await workspace.evaluate(dataset, 'second', QUESTIONS.length);
    return { plain, frames, run: first.seconds, firstRequest: first.firstRequest, second: second.seconds };
  });
  const [plain, frames, run] = [medianOf(trials, 'plain'), medianOf(trials, 'frames'), medianOf(trials, 'run')];
  const firstRequest = medianOf(trials, 'firstRequest');
  const againstPlain = (work: string, took: number, atMost: number): Row => ({
    work,
    measured: `${seconds(took)}; a plain decode ${seconds(plain)}`,
    check: { what: 'of a plain decode', value: took / plain, atMost },
  });
  return [
    ...(await race.againstPeers('30 questions of 16 frames, as JPEG', frames, 6)),
    againstPlain('The same frames', frames, 1.1),
    againstPlain('The whole `run` on them, instant server', run, 1.5),
    {
      work: 'Its first request',
      measured: `After ${seconds(firstRequest)}`,
      check: { what: 'of the run', value: firstRequest / run, atMost: 0.2 },
    },
    againstPlain('A second model, with ffmpeg disabled', medianOf(trials, 'second'), 0.3),
  ];
}
