# yaml-language-server: $schema=../benchmark.schema.json
id: hr-bench
title: HR-Bench
source:
  media: the Hugging Face dataset DreamMr/HR-Bench
  embedded: true
  about:
    tests: Fine detail in 4K and 8K pictures, with each question's options in four orders
    paper: https://arxiv.org/abs/2408.15556
    licence: Not stated
    questions: 1600
    gigabytes: 3.2
  download:
    hub: DreamMr/HR-Bench
    questions: [hr_bench_*.parquet]
  tables:
    - { file: hr_bench_4k.parquet, task: 4k, fields: { id: "4k/{index}" } }
    - { file: hr_bench_4k.tsv, task: 4k, fields: { id: "4k/{index}" } }
    - { file: hr_bench_8k.parquet, task: 8k, fields: { id: "8k/{index}" } }
    - { file: hr_bench_8k.tsv, task: 8k, fields: { id: "8k/{index}" } }
fields:
  media: image
  question: question
  options: [A, B, C, D]
  answer: { column: answer, is: letter }
facets: { category: category, cycle: cycle_category }
solver: { prompt: choice, picture_side: 8000 }
scorer: { kind: choice, official: { rule: lone-letter, unread: judged } }
metrics:
  - { name: overall, title: Mean of cycles, over: [task, cycle], headline: true }
  - { by: task, over: cycle }
  - { name: 4k, by: category, over: cycle, where: { task: 4k }, detail: true }
  - { name: 8k, by: category, over: cycle, where: { task: 8k }, detail: true }
