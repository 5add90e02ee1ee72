# yaml-language-server: $schema=../benchmark.schema.json
# src/main/benchmarks/qvhighlights/ adds the highlight scores, the figures by span length and the authors' result files.
id: qvhighlights
title: QVHighlights
source:
  media: github.com/jayleicn/moment_detr
  media_folders: [videos]
  about:
    tests: Finding the moments of a video that a sentence describes
    paper: https://arxiv.org/abs/2107.09609
    licence: CC BY-NC-SA 4.0
    questions: 1550
  download:
    github: jayleicn/moment_detr
    questions: [{ files: data/highlight_val_release.jsonl, folder: . }]
    # An unofficial copy. The authors publish the videos only as one gzipped tar of 144 GB.
    media: [{ hub: ayushsdev/qvhighlights-videos, files: "**/*.mp4", folder: videos }]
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
