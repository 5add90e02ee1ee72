# yaml-language-server: $schema=../benchmark.schema.json
id: tvbench
title: TVBench
source:
  media: the Hugging Face dataset FunAILab/TVBench
  media_folders: [../video, video]
  about:
    tests: Ten temporal tasks on which a model that ignores the order of frames scores at chance
    paper: https://arxiv.org/abs/2410.07752
    licence: CC BY 4.0
    gigabytes: 13
  download:
    hub: FunAILab/TVBench
    questions: [json/*.json]
    media:
      - { files: video/egocentric_sequence/*.zip, folder: video/egocentric_sequence }
      - { files: video/*.zip, folder: video }
    withheld:
      - folder: video/action_antonym
        note: Apply to the ROSE Lab (rose1.ntu.edu.sg) for these NTU RGB+D videos
  tables:
    - file: action_count.json
      task: action_count
      fields: { media: "action_count/{video}" }
    - file: object_count.json
      task: object_count
      fields: { media: "object_count/{video}" }
    - file: action_sequence.json
      task: action_sequence
      fields: { media: "action_sequence/{video}", start: start, end: end }
    - file: object_shuffle.json
      task: object_shuffle
      fields: { media: "object_shuffle/{video}" }
    - file: scene_transition.json
      task: scene_transition
      fields: { media: "scene_transition/{video}" }
    - file: action_localization.json
      task: action_localization
      fields: { media: "action_localization/{video}", start: start, end: end }
    - file: action_antonym.json
      task: action_antonym
      fields: { media: "action_antonym/{video}" }
    - file: unexpected_action.json
      task: unexpected_action
      fields: { media: "unexpected_action/{video}" }
    - file: egocentric_sequence.json
      task: egocentric_sequence
      fields: { media: "egocentric_sequence/{video}" }
    - file: moving_direction.json
      task: moving_direction
      fields: { media: "moving_direction/{video}" }
fields:
  question: question
  options: candidates
  answer: { column: answer, is: text, last: true }
  start: null
  end: null
solver: { prompt: choice, frames: 16 }
scorer: { kind: choice, official: { rule: first-word } }
metrics:
  - { name: overall, title: Accuracy, headline: true }
  - { by: task }
