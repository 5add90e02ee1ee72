# yaml-language-server: $schema=../benchmark.schema.json
id: charades-sta
title: Charades-STA
source:
  media: the Hugging Face dataset lmms-eval/charades_sta
  media_folders: [../Charades_v1_480, Charades_v1_480, videos]
  about:
    tests: Finding the moment that a sentence describes, in half a minute of indoor video
    paper: https://arxiv.org/abs/1705.02101
    licence: Non-commercial use only, no redistribution
    questions: 3720
    gigabytes: 16
  download:
    hub: [lmms-eval/charades_sta, lmms-lab/charades_sta]
    questions: [data/test-*.parquet]
    media: [{ files: Charades_v1_480_part_*.zip, folder: Charades_v1_480 }]
  tables:
    - file: test-*.parquet
    - file: charades_sta_test*.txt
      line: "{video} {start} {end}##{caption}"
      fields: { media: "{video}.mp4", answer: "{start}-{end}" }
fields:
  media: video
  question: caption
  answer: timestamp
solver: { prompt: spans, frames: 32 }
scorer: spans
metrics:
  - { name: r1@0.5, title: R1 at IoU 0.5, value: iou, at_least: 0.5, headline: true }
  - { name: r1@0.7, title: R1 at IoU 0.7, value: iou, at_least: 0.7 }
  - { name: r1@0.3, title: R1 at IoU 0.3, value: iou, at_least: 0.3 }
  - { name: miou, title: Mean IoU, value: iou }
