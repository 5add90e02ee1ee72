# The model config of vllm.sh, which gives each shard its own VLLM_SERVER.
defaults:
  active_model: served
models:
  served:
    model_type: oai
    preset: vllm
    model: ${VLLM_MODEL}
    model_server: ${VLLM_SERVER}
    concurrency: 16
