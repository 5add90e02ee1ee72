# yaml-language-server: $schema=../benchmark.schema.json
id: vstar
title: V*Bench
source:
  media: the Hugging Face dataset craigwu/vstar_bench
  about:
    tests: The attributes and relative positions of tiny objects in large, crowded pictures
    paper: https://arxiv.org/abs/2312.14135
    licence: MIT (code). The data's terms are not stated
    questions: 191
  download:
    hub: craigwu/vstar_bench
    questions: [test_questions.jsonl]
    media:
      - { files: direct_attributes/*, folder: direct_attributes }
      - { files: relative_position/*, folder: relative_position }
  tables: [{ file: test_questions*.jsonl }]
fields:
  id: question_id
  media: image
  question: text
  answer: { column: label, is: letter }
facets: { task: category }
solver: { prompt: choice, picture_side: 4096 }
scorer: choice
metrics:
  - { name: overall, title: Accuracy, headline: true }
  - { by: task }
