# yaml-language-server: $schema=../benchmark.schema.json
id: mmmu-pro
title: MMMU-Pro
source:
  media: the Hugging Face dataset MMMU/MMMU_Pro
  embedded: true
  about:
    tests: College exam questions with figures in 30 subjects, most of them with ten options
    paper: https://arxiv.org/abs/2409.02813
    licence: Apache-2.0
    questions: 1730
    gigabytes: 0.68
  download:
    hub: MMMU/MMMU_Pro
    questions: [standard (10 options)/test-*.parquet]
  tables: [{ file: standard (10 options)/test-*.parquet }]
fields:
  id: id
  media: [image_1, image_2, image_3, image_4, image_5, image_6, image_7]
  question: question
  options: options
  answer: { column: answer, is: letter }
facets:
  task:
    column: subject
    values:
      Art: Art and Design
      Art_Theory: Art and Design
      Design: Art and Design
      Music: Art and Design
      Accounting: Business
      Economics: Business
      Finance: Business
      Manage: Business
      Marketing: Business
      Biology: Science
      Chemistry: Science
      Geography: Science
      Math: Science
      Physics: Science
      Basic_Medical_Science: Health and Medicine
      Clinical_Medicine: Health and Medicine
      Diagnostics_and_Laboratory_Medicine: Health and Medicine
      Pharmacy: Health and Medicine
      Public_Health: Health and Medicine
      History: Humanities and Social Science
      Literature: Humanities and Social Science
      Psychology: Humanities and Social Science
      Sociology: Humanities and Social Science
      Agriculture: Tech and Engineering
      Architecture_and_Engineering: Tech and Engineering
      Computer_Science: Tech and Engineering
      Electronics: Tech and Engineering
      Energy_and_Power: Tech and Engineering
      Materials: Tech and Engineering
      Mechanical_Engineering: Tech and Engineering
  subject: subject
  difficulty: topic_difficulty
solver:
  prompt: |
    {question}
    In the text above, <image 1> is the first picture, <image 2> the second, and so on.
    Reply with the letter of the best option.
scorer: { kind: choice, official: { rule: last-answer } }
metrics:
  - { name: overall, title: Accuracy, headline: true }
  - { by: task }
  - { name: subject, by: subject, detail: true }
  - { name: difficulty, by: difficulty, detail: true }
results:
  submission:
    file: "{model}_standard_direct.jsonl"
    shape: rows
    other_columns: true
    columns: { id: id, question: question, options: printed_options, answer: answer, response: reply }
