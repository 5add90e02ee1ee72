# yaml-language-server: $schema=../benchmark.schema.json
# src/main/benchmarks/nextgqa/ adds the key spans, the grounding figures and the authors' result files.
id: nextgqa
title: NExT-GQA
source:
  media: the Hugging Face dataset lmms-eval/NExTQA
  media_folders: [NExTVideo, videos, ../../NExTVideo]
  about:
    tests: Answering a NExT-QA question, and pointing at the moment that shows the answer
    paper: https://arxiv.org/abs/2309.01327
    licence: MIT (annotations)
    questions: 5553
    gigabytes: 6.5
  download:
    hub: [lmms-eval/NExTQA, lmms-lab/NExTQA]
    questions:
      - { github: doc-doc/NExT-GQA, files: [datasets/nextgqa/test.csv, datasets/nextgqa/gsub_test.json] }
    media: [{ files: videos.zip, folder: NExTVideo }]
  tables: [{ file: test*.csv }, { file: val*.csv }]
fields:
  id: "{video_id}_{qid}"
  media: "{video_id}.mp4"
  question: question
  options: [a0, a1, a2, a3, a4]
  answer: { column: answer, is: text }
facets:
  kind: { column: type, values: { CW: causal, CH: causal, TN: temporal, TP: temporal, TC: temporal } }
  type: { column: type, values: { TP: TN } }
solver:
  frames: 32
  prompt: |
    The video runs from {start} to {end} seconds, and any frames cover it in order.
    {question}
    Reply with the letter of the best option. On the next line, give the moment that shows it, as [start, end] in seconds.
scorer: choice
metrics:
  - { name: acc@qa, title: Acc@QA }
  - { by: kind, detail: true }
  - { by: type, detail: true }
results: { predictions_are: index0 }
