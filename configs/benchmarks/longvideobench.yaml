# yaml-language-server: $schema=../benchmark.schema.json
id: longvideobench
title: LongVideoBench
source:
  media: the Hugging Face dataset longvideobench/LongVideoBench
  media_folders: [videos]
  subtitles: { offset: starting_timestamp_for_subtitles }
  about:
    tests: Finding a moment in up to an hour of video and subtitles, and reasoning about it
    paper: https://arxiv.org/abs/2407.15754
    licence: CC BY-NC-SA 4.0
    questions: 1337
    gigabytes: 162
    gated: true
  download:
    hub: longvideobench/LongVideoBench
    questions: [lvb_val.json]
    media:
      - { files: videos.tar.part.*, folder: videos }
      - { files: subtitles.tar, folder: subtitles }
  tables:
    - file: lvb_val*.json
    - { file: lvb_test_wo_gt*.json, fields: { answer: null } }
fields:
  id: id
  media: video_path
  question: question
  options: candidates
  answer: { column: correct_choice, is: index0 }
  subtitles: subtitles/{subtitle_path}
facets: { task: duration_group, question_category: question_category }
solver: { prompt: choice, frames: 32, subtitles: true }
scorer:
  kind: choice
  official: { rule: first-capital, letters: ABCDE, ignore: ["Best answer:", "Best option:"] }
metrics:
  - { name: overall, title: Accuracy, headline: true }
  - { name: duration_group, by: task, detail: true }
  - { name: question_category, by: question_category, detail: true }
results:
  submission: { file: "{model}-longvideobench.json", shape: replies }
