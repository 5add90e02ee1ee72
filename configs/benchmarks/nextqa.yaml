# yaml-language-server: $schema=../benchmark.schema.json
id: nextqa
title: NExT-QA
source:
  media: github.com/doc-doc/NExT-QA
  media_folders: [NExTVideo, videos, ../NExTVideo]
  about:
    tests: Why and how things happen in everyday videos, and in what order
    paper: https://arxiv.org/abs/2105.08276
    licence: MIT (annotations)
    questions: 8564
    gigabytes: 6.5
  download:
    hub: [lmms-eval/NExTQA, lmms-lab/NExTQA]
    questions: [MC/test-*.parquet]
    media: [{ files: videos.zip, folder: NExTVideo }]
fields:
  id: "{video}_{qid}"
  media: "{video}.mp4"
  question: question
  options: [a0, a1, a2, a3, a4]
  answer: { column: answer, is: index0 }
facets:
  kind:
    column: type
    values:
      {
        CW: causal,
        CH: causal,
        TN: temporal,
        TP: temporal,
        TC: temporal,
        DC: descriptive,
        DL: descriptive,
        DO: descriptive,
      }
  # The authors count questions on what came before with those on what came next.
  type: { column: type, values: { TP: TN } }
solver: { kind: one-turn, prompt: choice, frames: 16 }
scorer: choice
metrics:
  - { name: overall, title: Accuracy, headline: true }
  - { by: kind }
  - { by: type, detail: true }
results: { predictions_are: index0 }
