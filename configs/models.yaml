# The models of a FrameJudge workspace. The Models screen edits this file, and so can you.
#
#   defaults: {active_model: mine, judge_model: mine}
#   models:
#     mine:
#       model_type: oai                         # any OpenAI-compatible server
#       model: Qwen/Qwen2.5-VL-7B-Instruct
#       model_server: http://127.0.0.1:8000/v1
#       api_key_env: MY_KEY                     # a local server needs none

defaults: {}
models: {}
