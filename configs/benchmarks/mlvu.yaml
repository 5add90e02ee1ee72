# yaml-language-server: $schema=../benchmark.schema.json
id: mlvu
title: MLVU
source:
  media: the Hugging Face dataset MLVU/MVLU
  media_folders: [../video, video]
  about:
    tests: Seven multiple-choice tasks on videos from three minutes to two hours long
    paper: https://arxiv.org/abs/2406.04264
    licence: CC BY-NC-SA 4.0
    questions: 2174
    gigabytes: 213
    gated: true
  download:
    hub: MLVU/MVLU
    questions: [MLVU/json/*.json]
    media: [{ files: MLVU/video/**, folder: MLVU/video }]
  tables:
    - file: 1_plotQA*.json
      task: 1_plotQA
      title: plotQA
      fields: { media: "1_plotQA/{video}" }
    - file: 2_needle*.json
      task: 2_needle
      title: needle
      fields: { media: "2_needle/{video}" }
    - file: 3_ego*.json
      task: 3_ego
      title: ego
      fields: { media: "3_ego/{video}" }
    - file: 4_count*.json
      task: 4_count
      title: count
      fields: { media: "4_count/{video}" }
    - file: 5_order*.json
      task: 5_order
      title: order
      fields: { media: "5_order/{video}" }
    - file: 6_anomaly_reco*.json
      task: 6_anomaly_reco
      title: anomaly_reco
      fields: { media: "6_anomaly_reco/{video}" }
    - file: 7_topic_reasoning*.json
      task: 7_topic_reasoning
      title: topic_reasoning
      fields: { media: "7_topic_reasoning/{video}" }
fields:
  question: question
  options: candidates
  answer: { column: answer, is: text, last: true }
  start: null
  end: null
solver: { prompt: choice, frames: 32 }
scorer: { kind: choice, official: { rule: before-bracket } }
metrics:
  - { name: mean_of_tasks, title: Mean of tasks, over: task, headline: true }
  - { by: task }
results:
  submission: { file: bench_all.json, shape: task-accuracies }
