# yaml-language-server: $schema=../benchmark.schema.json
id: mvbench
title: MVBench
source:
  media: the Hugging Face dataset OpenGVLab/MVBench
  # data0613 holds later copies of some videos.
  media_folders: [../video/data0613, ../video, video]
  about:
    tests: Twenty temporal tasks that a single frame cannot answer
    paper: https://arxiv.org/abs/2311.17005
    licence: MIT (annotations); the videos are for research only
    questions: 4000
    gigabytes: 17
  download:
    hub: OpenGVLab/MVBench
    questions: [json/*.json]
    media:
      - { files: video/data0613.zip, folder: video }
      - { files: video/tvqa*.zip, folder: video/tvqa, frames_per_second: 3 }
      - { files: video/*.zip, folder: video }
    withheld:
      - folder: video/nturgbd
        note: Apply to the ROSE Lab (rose1.ntu.edu.sg) for these NTU RGB+D videos
  tables:
    - file: action_sequence.json
      task: action_sequence
      title: Action Sequence
      fields: { media: "star/Charades_v1_480/{video}", start: start, end: end }
    - file: action_prediction.json
      task: action_prediction
      title: Action Prediction
      fields: { media: "star/Charades_v1_480/{video}", start: start, end: end }
    - file: action_antonym.json
      task: action_antonym
      title: Action Antonym
      fields: { media: "ssv2_video/{video}" }
    - file: fine_grained_action.json
      task: fine_grained_action
      title: Fine-grained Action
      fields: { media: "Moments_in_Time_Raw/videos/{video}" }
    - file: unexpected_action.json
      task: unexpected_action
      title: Unexpected Action
      fields: { media: "FunQA_test/test/{video}" }
    - file: object_existence.json
      task: object_existence
      title: Object Existence
      fields: { media: "clevrer/video_validation/{video}" }
    - file: object_interaction.json
      task: object_interaction
      title: Object Interaction
      fields: { media: "star/Charades_v1_480/{video}", start: start, end: end }
    - file: object_shuffle.json
      task: object_shuffle
      title: Object Shuffle
      fields: { media: "perception/videos/{video}" }
    - file: moving_direction.json
      task: moving_direction
      title: Moving Direction
      fields: { media: "clevrer/video_validation/{video}" }
    - file: action_localization.json
      task: action_localization
      title: Action Localization
      fields: { media: "sta/sta_video/{video}", start: start, end: end }
    - file: scene_transition.json
      task: scene_transition
      title: Scene Transition
      fields: { media: "scene_qa/video/{video}" }
    - file: action_count.json
      task: action_count
      title: Action Count
      fields: { media: "perception/videos/{video}" }
    - file: moving_count.json
      task: moving_count
      title: Moving Count
      fields: { media: "clevrer/video_validation/{video}" }
    - file: moving_attribute.json
      task: moving_attribute
      title: Moving Attribute
      fields: { media: "clevrer/video_validation/{video}" }
    - file: state_change.json
      task: state_change
      title: State Change
      fields: { media: "perception/videos/{video}" }
    - file: fine_grained_pose.json
      task: fine_grained_pose
      title: Fine-grained Pose
      fields: { media: "nturgbd/{video}" }
    - file: character_order.json
      task: character_order
      title: Character Order
      fields: { media: "perception/videos/{video}" }
    - file: egocentric_navigation.json
      task: egocentric_navigation
      title: Egocentric Navigation
      fields: { media: "vlnqa/{video}" }
    - file: episodic_reasoning.json
      task: episodic_reasoning
      title: Episodic Reasoning
      frames_per_second: 3
      fields: { media: "tvqa/frames_fps3_hq/{video}.avi", start: start, end: end }
    - file: counterfactual_inference.json
      task: counterfactual_inference
      title: Counterfactual Inference
      fields: { media: "clevrer/video_validation/{video}" }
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
results:
  submission: { file: upload_leaderboard.json, shape: task-accuracies }
