// A small set in each benchmark's published layout, with figures that were worked out by hand.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parquetWriteBuffer, type SchemaElement } from 'hyparquet-writer';
import { jsonLines, scratch, write } from './files';
import type { Files } from './hub';
import type { Seen } from './model-server';
import { canvas } from './pictures';
import { numberedVideo } from './videos';

/** A question that tells the model what to reply. */
export const say = (reply: string): string => `Say «${reply}»`;
export const obey = ({ text }: Seen): string => [...text.matchAll(/«([^»]*)»/g)].at(-1)?.[1] ?? '';

/** Ten seconds, with frame n at n / 2 seconds. */
export const VIDEO = readFileSync(numberedVideo(join(scratch(), 'v.mp4'), { frames: 20, rate: '2' }));
const [RED, BLUE] = await Promise.all([
  canvas(32, 32, 'red').jpeg().toBuffer(),
  canvas(32, 32, 'blue').png().toBuffer(),
]);
export const PICTURES = { red: RED, blue: BLUE };
const videos = (...names: string[]): Files => Object.fromEntries(names.map((name) => [name, VIDEO]));

/** With pyarrow's types: a list, or Hugging Face's `{bytes, path}` for a picture. */
export function parquetOf(rows: Record<string, unknown>[]): Uint8Array {
  const leaf = (name: string, value: unknown): SchemaElement => ({
    ...{ name, repetition_type: 'OPTIONAL' },
    ...(typeof value === 'number' ? { type: 'DOUBLE' } : { type: 'BYTE_ARRAY', converted_type: 'UTF8' }),
  });
  const columnData = Object.keys(rows[0] ?? {}).map((name) => ({ name, data: rows.map((row) => row[name]) }));
  const schema = columnData.flatMap(({ name, data: [value] }): SchemaElement[] => {
    const group: SchemaElement = { name, repetition_type: 'OPTIONAL' };
    if (/^image_\d/.test(name))
      return [
        { ...group, num_children: 2 },
        { name: 'bytes', type: 'BYTE_ARRAY', repetition_type: 'OPTIONAL' },
        leaf('path', ''),
      ];
    if (!Array.isArray(value)) return [leaf(name, value)];
    return [
      { ...group, num_children: 1, converted_type: 'LIST' },
      { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
      leaf('element', value[0]),
    ];
  });
  return new Uint8Array(
    parquetWriteBuffer({ columnData, schema: [{ name: 'schema', num_children: columnData.length }, ...schema] }),
  );
}

export interface Layout {
  id: string;
  hub: string;
  /** Where the questions are, if not on the hub. */
  github?: string;
  questions: Files;
  /** Beside the questions on the hub. */
  loose?: Files;
  /** By name: the folder in which a user unpacks it, and its members. A name that ends in a dot is published in parts. */
  archives?: Record<string, [folder: string, members: Files]>;
  items: number;
  /** Under the official reader. */
  sheet: object;
  /** The submission's files, by name. A `.jsonl` file is a list. */
  submission?: Record<string, unknown>;
}

const json = (value: unknown) => JSON.stringify(value, null, 2);
const LETTERED = ['A. red', 'B. blue', 'C. green', 'D. black'];
const COLOURS = ['red', 'blue', 'green', 'black'];
const candidate = (video: string, reply: string, answer: string, more = {}) => ({
  video,
  question: say(reply),
  candidates: COLOURS,
  answer,
  ...more,
});

const mme = (video: string, duration: string, n: number, reply: string, answer: string) => ({
  ...{ video_id: video, duration, domain: 'Knowledge', sub_category: 'History', url: '', videoID: `yt${video}` },
  ...{ question_id: `${video}-${n}`, task_type: 'Counting Problem', question: say(reply), options: LETTERED, answer },
});
const mmeResult = (id: string, response: string, answer: string) => ({
  question_id: id,
  task_type: 'Counting Problem',
  question: say(response),
  options: LETTERED,
  answer,
  response,
});

const lvb = (id: string, group: number, reply: string, key: number) => ({
  ...{
    id: `${id}_0`,
    video_id: id,
    video_path: `${id}.mp4`,
    subtitle_path: `${id}_en.json`,
    starting_timestamp_for_subtitles: 100,
  },
  ...{
    question: say(reply),
    candidates: COLOURS,
    correct_choice: key,
    question_category: 'S2E',
    duration_group: group,
  },
});
const LVB_SUBTITLES = json([{ start: '00:01:40.000', end: '00:01:50.000', line: 'A spoken line' }]);

const pair = (task: string, n: number, replies: string[]) =>
  ['pos', 'neg'].map((side, index) => ({
    idx: `${n}_${side}`,
    video_name: task === 'text' ? `vinoground_videos/${n}_${side}.mp4` : `vinoground_videos_concated/${n}.mp4`,
    question: `${say(replies[index] as string)} ${task} ${n}\nA. up then down\nB. down then up\nGive one letter.`,
    GT: 'AB'[index],
  }));
const responses = (...replies: string[]) =>
  replies.map((response, index) => ({ idx: `${index >> 1}_${index % 2 ? 'neg' : 'pos'}`, response }));

const streamed = (video: string, question: object) => ({
  time: '[0:00:00 - 0:00:10]',
  questions: [question],
  video_categories: 'sport',
  video_path: `./videos/sample_${video}.mp4`,
});
const timed = (type: string, reply: string, answer: string, options = LETTERED) => ({
  task_type: type,
  question: say(reply),
  time_stamp: '00:00:05',
  answer,
  options,
});
const PROACTIVE = {
  task_type: 'Proactive Output',
  question: say('yes, goal'),
  time_stamp: '00:00:02',
  ground_truth_time_stamp: '00:00:05',
  ground_truth_output: 'goal',
};
const dialog = ['user', 'assistant', 'user', 'assistant'].map((role) => ({ role, time: 3 }));

const hr = (index: number, cycle: number, category: string, reply: string) => ({
  ...{ index, answer: 'B', question: `${say(reply)} ${index}`, A: 'red', B: 'blue', C: 'green', D: 'black', category },
  ...{ cycle_category: cycle, image: (category === 'single' ? RED : BLUE).toString('base64') },
});
const mmmu = (id: string, subject: string, reply: string, options: string, answer: string, pictures: Buffer[]) => ({
  ...{ id, question: `${say(reply)} <image 1>`, options, explanation: '' },
  ...Object.fromEntries(
    [0, 1, 2, 3, 4, 5, 6].map((n) => [
      `image_${n + 1}`,
      pictures[n] ? { bytes: new Uint8Array(pictures[n]), path: 'p.png' } : null,
    ]),
  ),
  ...{ img_type: "['Tables']", answer, topic_difficulty: 'Easy', subject },
});

export const LAYOUTS: Layout[] = [
  {
    id: 'video-mme',
    hub: 'lmms-eval/Video-MME',
    questions: {
      'videomme/test-00000-of-00001.parquet': parquetOf([
        mme('001', 'short', 1, 'Answer: C', 'C'),
        // Read as B, and wrong.
        mme('001', 'short', 2, 'Best answer: C', 'C'),
        // Unread, and left out.
        mme('601', 'long', 1, 'no idea', 'A'),
        mme('601', 'long', 2, 'D.', 'D'),
      ]),
    },
    archives: {
      'videos_chunked_01.zip': ['.', videos('data/yt001.mp4')],
      'videos_chunked_02.zip': ['.', videos('data/yt601.mp4')],
      'subtitle.zip': [
        '.',
        { 'subtitle/yt001.srt': '1\n00:00:00,000 --> 00:00:10,000\n<font color="white">A spoken line</font>\n' },
      ],
    },
    items: 4,
    sheet: { headline: 66.67, metrics: { short: 50, long: 100, 'domain/Knowledge': 66.67 }, left_out: 1 },
    submission: {
      'm-video-mme.json': [
        {
          video_id: '001',
          duration: 'short',
          domain: 'Knowledge',
          sub_category: 'History',
          questions: [mmeResult('001-1', 'Answer: C', 'C'), mmeResult('001-2', 'Best answer: C', 'C')],
        },
        { video_id: '601', duration: 'long', questions: [{ response: 'no idea' }, { response: 'D.' }] },
      ],
    },
  },
  {
    id: 'mvbench',
    hub: 'OpenGVLab/MVBench',
    questions: {
      'json/action_sequence.json': json([
        candidate('s1.mp4', '(B) blue', 'blue', { start: 1, end: 3 }),
        candidate('s2.mp4', 'The answer is (B)', 'blue', { start: 1, end: 3 }),
        // The last of equal options is the key.
        candidate('s1.mp4', 'c.', 'red', { start: 2, end: 4, candidates: ['red', 'blue', 'red'] }),
      ]),
      'json/episodic_reasoning.json': json([candidate('friends_clip_01', 'A', 'red', { start: 0, end: 1 })]),
    },
    archives: {
      'video/star.zip': ['video', videos('star/Charades_v1_480/s1.mp4')],
      'video/data0613.zip': ['video', videos('data0613/star/Charades_v1_480/s2.mp4')],
      'video/tvqa.zip': [
        'video',
        Object.fromEntries([1, 2, 3, 4].map((n) => [`tvqa/frames_fps3_hq/friends_clip_01/0000${n}.jpg`, RED])),
      ],
    },
    items: 4,
    sheet: { headline: 75, metrics: { action_sequence: 66.67, episodic_reasoning: 100 } },
    submission: { 'upload_leaderboard.json': { 'Action Sequence': 66.67, 'Episodic Reasoning': 100, Avg: 75 } },
  },
  {
    id: 'tvbench',
    hub: 'FunAILab/TVBench',
    questions: {
      'json/action_count.json': json([candidate('c.mp4', '(A)', 'red'), candidate('c.mp4', '(C)', 'red')]),
      'json/egocentric_sequence.json': json([candidate('01/e.mp4', 'd', 'black')]),
    },
    archives: {
      'video/action_count.zip': ['video', videos('action_count/c.mp4')],
      'video/egocentric_sequence/01.zip': ['video/egocentric_sequence', videos('01/e.mp4')],
    },
    items: 3,
    sheet: { headline: 66.67, metrics: { action_count: 50, egocentric_sequence: 100 } },
  },
  {
    id: 'mlvu',
    hub: 'MLVU/MVLU',
    questions: {
      'MLVU/json/1_plotQA.json': json([
        candidate('p.mp4', '(A) red', 'red'),
        candidate('p.mp4', 'B.', 'blue'),
        candidate('p.mp4', 'C', 'green'),
      ]),
      // The second key is no option, and stays in the total.
      'MLVU/json/4_count.json': json([candidate('p.mp4', 'D) black', 'black'), candidate('p.mp4', 'A', 'white')]),
      'MLVU/json/9_summary.json': json([{ video: 's.mp4', question: 'Sum it up.', answer: 'A film.' }]),
    },
    loose: videos('MLVU/video/1_plotQA/p.mp4', 'MLVU/video/4_count/p.mp4'),
    items: 5,
    sheet: { headline: 58.33, metrics: { '1_plotQA': 66.67, '4_count': 50 } },
    submission: { 'bench_all.json': { plotQA: 66.67, count: 50, Avg: 58.33 } },
  },
  {
    id: 'longvideobench',
    hub: 'longvideobench/LongVideoBench',
    questions: {
      'lvb_val.json': json([lvb('a', 15, 'Best option: C', 2), lvb('b', 3600, 'Answer: B', 1)]),
      'lvb_test_wo_gt.json': json([{ ...lvb('c', 15, 'A', 0), correct_choice: undefined }]),
    },
    archives: {
      'videos.tar.part.': ['.', videos('videos/a.mp4', 'videos/b.mp4')],
      'subtitles.tar': ['.', { 'subtitles/a_en.json': LVB_SUBTITLES, 'subtitles/b_en.json': LVB_SUBTITLES }],
    },
    items: 2,
    sheet: {
      headline: 50,
      metrics: { 'duration_group/15': 100, 'duration_group/3600': 0, 'question_category/S2E': 50 },
    },
    submission: { 'm-longvideobench.json': { a_0: 'Best option: C', b_0: 'Answer: B' } },
  },
  {
    id: 'egoschema',
    hub: 'lmms-eval/egoschema',
    questions: Object.fromEntries(
      ['GENERATION', 'Subset'].map((folder) => [
        `${folder}/test-00000-of-00001.parquet`,
        parquetOf(
          ['E', 'A'].map((reply, n) => ({
            question_idx: `0000${n}`,
            question: say(reply),
            video_idx: `uid-${n}`,
            option: [...LETTERED, 'E. white'],
            answer: folder === 'Subset' ? '4' : null,
          })),
        ),
      ]),
    ),
    archives: { 'videos_chunked_01.zip': ['.', videos('videos/uid-0.mp4', 'videos/uid-1.mp4')] },
    items: 2,
    sheet: { headline: 50 },
    submission: { 'm-egoschema.json': { 'uid-0': 4, 'uid-1': 0 } },
  },
  {
    id: 'nextgqa',
    hub: 'lmms-eval/NExTQA',
    github: 'doc-doc/NExT-GQA',
    questions: {
      'datasets/nextgqa/test.csv': [
        'video_id,frame_count,width,height,question,answer,qid,type,a0,a1,a2,a3,a4',
        ...['B\n[2, 4]', 'A\n[1, 5]', 'Answer: B [6, 6]', 'B'].map(
          (reply, qid) => `17,20,1,1,"${say(reply)}",q,${qid},TP,p,q,r,s,t`,
        ),
      ].join('\n'),
      'datasets/nextgqa/gsub_test.json': json({
        17: {
          duration: 10,
          fps: 2,
          location: {
            0: [
              [8, 9],
              [0, 8],
            ],
            1: [[1, 5]],
            2: [[5, 7]],
            3: [[0, 1]],
          },
        },
      }),
    },
    archives: { 'videos.zip': ['.', videos('NExTVideo/17.mp4')] },
    items: 4,
    // IoU 0.25, 1 and 0; IoP 1 for each. The second answer is wrong, and the last has no span.
    sheet: { headline: 66.67, metrics: { 'acc@qa': 75, miou: 41.67, miop: 100, 'iou@0.3': 33.33, TN: 75 } },
    submission: {
      'm-predictions.json': { '17_0': { prediction: 1, answer: 1 }, '17_1': { prediction: 0, answer: 1 } },
      'm-grounding.json': { '17_0': [2, 4], '17_1': [1, 5], '17_2': [6, 6] },
    },
  },
  {
    id: 'vinoground',
    hub: 'HanSolo9682/Vinoground',
    questions: {
      'vinoground_textscore.json': json([...pair('text', 0, ['a', 'B.']), ...pair('text', 1, ['A', 'B'])]),
      'vinoground_videoscore.json': json([...pair('video', 0, ['A', 'B']), ...pair('video', 1, ['A', 'Answer: B'])]),
      'vinoground.csv': 'index,major,minor,pos_cap\n0,action,,x\n1,object,cyclical;spatial,y\n',
    },
    archives: {
      'vinoground_videos.zip': [
        '.',
        videos(...['0_pos', '0_neg', '1_pos', '1_neg'].map((name) => `vinoground_videos/${name}.mp4`)),
      ],
      'vinoground_videos_concated.zip': [
        '.',
        videos('vinoground_videos_concated/0.mp4', 'vinoground_videos_concated/1.mp4'),
      ],
    },
    items: 8,
    sheet: {
      headline: 50,
      metrics: {
        text_score: 100,
        video_score: 50,
        'group_score/action': 100,
        'group_score/spatial': 0,
        'text_score/cyclical': 100,
      },
    },
    submission: {
      'textscore-response.jsonl': responses('a', 'B.', 'A', 'B'),
      'videoscore-response.jsonl': responses('A', 'B', 'A', 'Answer: B'),
    },
  },
  {
    id: 'streamingbench',
    hub: 'mjuicem/StreamingBench',
    github: 'THUNLP-MT/StreamingBench',
    questions: {
      'src/data/questions_real.json': json([
        streamed('1_real', timed('Counting', 'B. blue', 'B')),
        streamed('1_real', timed('Counting', '(B)', 'B')),
      ]),
      'src/data/questions_omni.json': json([
        streamed('1_Scene_Understanding_1-25', timed('Scene Understanding', 'D', 'D', [...LETTERED, 'E. white'])),
      ]),
      'src/data/questions_sqa.json': json([
        ['A', 'C'].map((reply) => streamed('1_sqa', timed('Sequential Question Answering', reply, 'C', COLOURS))),
      ]),
      'src/data/questions_proactive.json': json([streamed('1_proactive', PROACTIVE)]),
    },
    archives: {
      'Real-Time Visual Understanding_1-50.zip': [
        'data/real',
        { ...videos('sample_1/video.mp4'), '__MACOSX/sample_1/._video.mp4': 'x' },
      ],
      'Scene Understanding_1-25.zip': ['data/omni/Scene Understanding_1-25', videos('sample_1/video.mp4')],
      'Sequential Question Answering_1-25.zip': ['data/sqa', videos('sample_1/video.mp4')],
      'Proactive Output_1-25.zip': ['data/proactive', videos('sample_1/video.mp4')],
    },
    items: 6,
    sheet: { headline: 66.67, metrics: { real: 50, omni: 100, sqa: 50, proactive: 100, Counting: 50 } },
    submission: {
      'real_output_m.json': ['B. blue', '(B)'].map((m) => streamed('1_real', { ...timed('Counting', m, 'B'), m })),
      'omni_output_m.json': [{ questions: [{ m: 'D' }] }],
      'sqa_output_m.json': [[{ questions: [{ m: 'A' }] }, { questions: [{ m: 'C' }] }]],
      'proactive_output_m.json': [{ questions: [{ ...PROACTIVE, m: { answered: 3, dialog_history: dialog } }] }],
    },
  },
  {
    id: 'charades-sta',
    hub: 'lmms-eval/charades_sta',
    questions: {
      'data/test-00000-of-00001.parquet': parquetOf(
        ['[[0, 8]]', 'From 4 to 0 seconds', '[[0, 3], [0, 8]]', 'never'].map((reply) => ({
          video: 'AO8RW.mp4',
          caption: say(reply),
          timestamp: [0, 8],
        })),
      ),
    },
    archives: { 'Charades_v1_480_part_1.zip': ['.', videos('Charades_v1_480/AO8RW.mp4')] },
    items: 4,
    // IoU 1, 0.5, 0.375 and 0.
    sheet: { headline: 50, metrics: { 'r1@0.7': 25, 'r1@0.3': 75, miou: 46.88 } },
  },
  {
    id: 'vstar',
    hub: 'craigwu/vstar_bench',
    questions: {
      'test_questions.jsonl': jsonLines(
        [
          ['direct_attributes', 'B'],
          ['direct_attributes', 'A'],
          ['relative_position', '(B)'],
        ].map(([category, reply = ''], n) => ({
          ...{ image: `${category}/sa_1.jpg`, category, question_id: String(n), label: 'B' },
          text: `${say(reply)}\n(A) red\n(B) blue\nGive one letter.`,
        })),
      ),
    },
    loose: {
      'direct_attributes/sa_1.jpg': RED,
      'direct_attributes/sa_1.json': json({
        question: 'Which?',
        options: ['blue', 'red'],
        target_object: ['cup'],
        bbox: [[1, 1, 2, 2]],
      }),
      'relative_position/sa_1.jpg': RED,
    },
    items: 3,
    sheet: { headline: 66.67, metrics: { direct_attributes: 50, relative_position: 100 } },
  },
  {
    id: 'hr-bench',
    hub: 'DreamMr/HR-Bench',
    questions: {
      'hr_bench_4k.parquet': parquetOf([
        hr(0, 0, 'single', 'It is (B).'),
        hr(1, 1, 'single', 'It looks blue'),
        hr(2, 0, 'cross', 'A or B'),
      ]),
      'hr_bench_8k.parquet': parquetOf([hr(0, 0, 'single', 'C')]),
    },
    items: 4,
    // At 4K, the first cycle has 50 and the second 100.
    sheet: { headline: 37.5, metrics: { '4k': 75, '8k': 0, '4k/single': 100, '4k/cross': 0 } },
  },
  {
    id: 'mmmu-pro',
    hub: 'MMMU/MMMU_Pro',
    questions: {
      'standard (10 options)/test-00000-of-00002.parquet': parquetOf([
        mmmu('test_Art_1', 'Art', 'Not (A). Answer: C', `['<image 2>', "it's", '$\\\\pi$']`, 'C', [RED, BLUE]),
        mmmu('test_Math_1', 'Math', 'Both (B) and (A) fit', "['1', '2']", 'B', [BLUE]),
      ]),
      'standard (10 options)/test-00001-of-00002.parquet': parquetOf([
        mmmu('test_Math_2', 'Math', 'A', "[['x', 'y']]", 'A', [BLUE]),
      ]),
      'standard (4 options)/test-00000-of-00001.parquet': parquetOf([
        mmmu('test_Art_1', 'Art', 'A', "['1', '2']", 'A', [RED]),
      ]),
    },
    items: 3,
    sheet: { headline: 66.67, metrics: { 'Art and Design': 100, Science: 50, 'subject/Math': 50 } },
    submission: {
      'm_standard_direct.jsonl': [
        {
          id: 'test_Art_1',
          options: String.raw`["<image 2>","it's","$\\pi$"]`,
          answer: 'C',
          subject: 'Art',
          img_type: "['Tables']",
          response: 'Not (A). Answer: C',
        },
        { id: 'test_Math_1' },
        { id: 'test_Math_2' },
      ],
    },
  },
];

export const layoutOf = (id: string): Layout => LAYOUTS.find((layout) => layout.id === id) as Layout;

/** The files as a user has them, with the archives unpacked. */
export function onDisk({ questions, loose, archives = {} }: Pick<Layout, 'questions' | 'loose' | 'archives'>): string {
  const folder = scratch();
  for (const [place, files] of [['.', { ...questions, ...loose }] as const, ...Object.values(archives)])
    for (const [name, content] of Object.entries(files)) write(join(folder, place, name), content);
  return folder;
}
