# yaml-language-server: $schema=../benchmark.schema.json
# src/main/benchmarks/streamingbench/ reads the questions, asks the sequential and proactive ones, and writes the authors' result files.
id: streamingbench
title: StreamingBench
source:
  media: the Hugging Face dataset mjuicem/StreamingBench
  about:
    tests: Questions that are put while a video plays, with nothing after their moment shown
    paper: https://arxiv.org/abs/2411.03628
    licence: MIT (code). The data's terms are not stated
    questions: 4500
    gigabytes: 203
  download:
    hub: mjuicem/StreamingBench
    questions:
      - github: THUNLP-MT/StreamingBench
        files:
          - src/data/questions_real.json
          - src/data/questions_omni.json
          - src/data/questions_sqa.json
          - src/data/questions_proactive.json
    # Each zip numbers its samples from 1.
    media:
      - { files: Real-Time Visual Understanding*.zip, folder: data/real }
      - { files: Sequential Question Answering*.zip, folder: data/sqa }
      - { files: Proactive Output*.zip, folder: data/proactive }
      - { files: Anomaly Context Understanding*.zip, folder: data/omni/Anomaly_Context_Understanding }
      - { files: Emotion Recognition*.zip, folder: data/omni/Emotion_Recognition }
      - { files: Misleading Context Understanding*.zip, folder: data/omni/Misleading_Context_Understanding }
      - { files: Multimodal Alignment*.zip, folder: data/omni/Multimodal_Alignment }
      - { files: Scene Understanding*.zip, folder: data/omni/Scene_Understanding }
      - { files: Source Discrimination*.zip, folder: data/omni/Source_Discrimination }
facets: { task_type: task_type }
scorer: { kind: choice, official: { rule: first-character } }
metrics:
  - { name: overall, title: Accuracy, headline: true }
  - { by: task }
  - { by: task_type, detail: true }
