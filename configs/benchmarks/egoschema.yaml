# yaml-language-server: $schema=../benchmark.schema.json
id: egoschema
title: EgoSchema
source:
  media: the Hugging Face dataset lmms-eval/egoschema
  media_folders: [../videos, videos]
  about:
    tests: What a whole three-minute first-person video is about, on the 500 questions whose keys are public
    paper: https://arxiv.org/abs/2308.09126
    licence: MIT, says the copy on the hub. The videos are from Ego4D, which has terms of its own
    questions: 500
    gigabytes: 106
  download:
    hub: [lmms-eval/egoschema, lmms-lab/egoschema]
    questions: [Subset/test-*.parquet]
    media: [{ files: videos_chunked_*.zip, folder: videos }]
  tables:
    - file: Subset/test-*.parquet
    - { file: GENERATION/test-*.parquet, fields: { answer: null } }
    - file: test-*.parquet
    - file: questions.json
      fields:
        id: q_uid
        media: "{q_uid}.mp4"
        options: [option 0, option 1, option 2, option 3, option 4]
        answer: null
fields:
  id: video_idx
  media: "{video_idx}.mp4"
  question: question
  options: option
  answer: { column: answer, is: index0 }
solver: { prompt: choice, frames: 32 }
scorer: choice
metrics: [{ name: overall, title: Accuracy, headline: true }]
results:
  predictions_are: index0
  submission: { file: "{model}-egoschema.json", shape: positions }
