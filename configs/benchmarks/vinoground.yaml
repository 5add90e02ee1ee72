# yaml-language-server: $schema=../benchmark.schema.json
# src/main/benchmarks/vinoground/ adds the pairs, their categories and the three scores.
id: vinoground
title: Vinoground
source:
  media: the Hugging Face dataset HanSolo9682/Vinoground
  about:
    tests: Telling apart two short videos in which the same things happen in another order
    paper: https://arxiv.org/abs/2410.02763
    licence: Academic use only, no redistribution
    questions: 2000
    gated: true
  download:
    hub: HanSolo9682/Vinoground
    questions: [vinoground_textscore.json, vinoground_videoscore.json, vinoground.csv]
    media:
      - { files: vinoground_videos.zip, folder: vinoground_videos }
      - { files: vinoground_videos_concated.zip, folder: vinoground_videos_concated }
  tables:
    - { file: vinoground_textscore.json, task: text, fields: { id: "text/{idx}" } }
    - { file: vinoground_videoscore.json, task: video, fields: { id: "video/{idx}" } }
fields:
  media: video_name
  question: question
  answer: { column: GT, is: letter }
solver: { prompt: choice, frames: 32 }
scorer: { kind: choice, official: { rule: first-character, any_case: true } }
results:
  submission:
    file: "{model}/{task}score-response.jsonl"
    shape: rows
    columns: { idx: idx, response: reply }
