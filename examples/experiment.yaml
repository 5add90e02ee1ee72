# yaml-language-server: $schema=../configs/experiment.schema.json
#
# Two open models on samples of two benchmarks, at three frame counts and with two prompts: 24 runs.
#   framejudge experiment examples/experiment.yaml --dry-run
#   framejudge experiment examples/experiment.yaml --out results
name: frames-and-prompts

models:
  - model: hf:HuggingFaceTB/SmolVLM2-256M-Video-Instruct
    label: SmolVLM2 256M
  - model: hf:HuggingFaceTB/SmolVLM2-500M-Video-Instruct
    label: SmolVLM2 500M

# Catalogue ids, names of datasets in the workspace, or paths from this file's folder.
benchmarks:
  - nextqa
  - dataset: mvbench
    sample: 100

# For every run, unless its benchmark or its model says otherwise.
settings:
  sample: 50
  max_side: 512

# Every combination is run. Null is a setting's default.
vary:
  frames: [2, 4, 8]
  template:
    usual: null
    terse: "{question}\nReply with one letter."

# In dollars, for all runs together:
# budget: 20

# Stops comparing a model with the first once the answer is known:
# until_decided: {margin: 3, seed: 0}
