# yaml-language-server: $schema=../benchmark.schema.json
id: video-mme
title: Video-MME
source:
  media: the Hugging Face dataset lmms-eval/Video-MME
  media_folders: [../data, data, ../videos, videos]
  subtitles: { optional: true }
  about:
    tests: Videos from 11 seconds to an hour long in six domains, with or without their subtitles
    paper: https://arxiv.org/abs/2405.21075
    licence: Academic use only, no redistribution
    questions: 2700
    gigabytes: 101
  download:
    hub: [lmms-eval/Video-MME, lmms-lab/Video-MME]
    questions: [videomme/test-*.parquet, { files: subtitle.zip, unpack: true }]
    media: [{ files: videos_chunked_*.zip, folder: data }]
fields:
  id: question_id
  media: "{videoID}.mp4"
  question: question
  options: options
  answer: { column: answer, is: letter }
  subtitles: ../subtitle/{videoID}.srt
facets: { task: duration, domain: domain, sub_category: sub_category, task_type: task_type }
solver: { prompt: choice, frames: 32 }
scorer:
  kind: choice
  official: { rule: first-capital, letters: ABCD, ignore: ["Answer:"], unread: left-out }
metrics:
  - { name: overall, title: Accuracy, headline: true }
  - { by: task }
  - { name: domain, by: domain, detail: true }
  - { name: sub_category, by: sub_category, detail: true }
  - { name: task_type, by: task_type, detail: true }
results:
  submission:
    file: "{model}-video-mme.json"
    shape: rows
    nest: { by: [video_id, duration, domain, sub_category], under: questions }
    columns:
      question_id: id
      task_type: task_type
      question: question
      options: lettered_options
      answer: answer
      response: reply
