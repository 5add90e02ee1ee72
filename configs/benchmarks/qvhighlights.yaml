# yaml-language-server: $schema=../benchmark.schema.json
# src/main/benchmarks/qvhighlights/ adds the highlight scores, the figures by span length and the authors' result files.
id: qvhighlights
title: QVHighlights
source:
  media: github.com/jayleicn/moment_detr
  media_folders: [videos]
fields:
  id: qid
  media: "{vid}.mp4"
  question: query
  answer: relevant_windows
solver: { kind: one-turn, prompt: spans, frames: 32 }
scorer: spans
metrics:
  - { name: map, title: mAP, value: ap, headline: true }
  - { name: r1@0.5, title: R1 at IoU 0.5, value: iou, at_least: 0.5 }
  - { name: r1@0.7, title: R1 at IoU 0.7, value: iou, at_least: 0.7 }
