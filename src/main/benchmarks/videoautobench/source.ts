// VideoAutoBench and VideoAutoArena both ask about LongVideoBench's videos.
import type { About, DownloadSource } from '../../../shared/benchmark-source';

const COMMON: About = {
  paper: 'https://arxiv.org/abs/2411.13281',
  licence: 'CC BY-NC-SA 4.0',
  gigabytes: 162,
  gated: true,
};

function withVideos(github: string, file: string): DownloadSource {
  const hub = 'longvideobench/LongVideoBench';
  return {
    github,
    questions: [`data/${file}`, { hub, files: 'lvb_test_wo_gt.json', folder: 'data' }],
    media: [
      { hub, files: 'videos.tar.part.*', folder: 'data/videos' },
      { hub, files: 'subtitles.tar', folder: 'data/subtitles' },
    ],
    read: `data/${file}`,
  };
}

export const benchSource = {
  about: { ...COMMON, tests: 'Open questions on long videos, judged against the answers that people preferred' },
  download: withVideos('VideoAutoArena/VideoAutoBench', 'videoautobench.latest.json'),
};

export const videoAutoArena = {
  id: 'videoautoarena',
  title: 'VideoAutoArena',
  about: { ...COMMON, tests: "The authors' battles between models on long videos, to rate, judge or add to" },
  download: withVideos('VideoAutoArena/VideoAutoArena', 'battle.history.w.judge.latest.json.zip'),
};
