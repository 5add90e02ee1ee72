#!/bin/bash
# One shard for each vLLM server, all at once, and then the merge into your usual workspace:
#
#   CUDA_VISIBLE_DEVICES=0 vllm serve Qwen/Qwen2.5-VL-7B-Instruct --port 8000 &
#   CUDA_VISIBLE_DEVICES=1 vllm serve Qwen/Qwen2.5-VL-7B-Instruct --port 8001 &
#   export VLLM_MODEL=Qwen/Qwen2.5-VL-7B-Instruct VLLM_SERVERS="http://localhost:8000/v1 http://localhost:8001/v1"
#   ./vllm.sh out/ questions.jsonl --frames 16
#
# Wait until the servers are up. All that follows the folder goes to "framejudge run". The same command again resumes.
set -euo pipefail

out=${1:?Give a folder for the shards, then the arguments of "framejudge run".}
shift
read -ra servers <<<"${VLLM_SERVERS:?Set it to the addresses of the servers, with spaces between.}"
export FRAMEJUDGE_CONFIG="$(dirname "$0")/models.yaml"
mkdir -p "$out"

for index in "${!servers[@]}"; do
  shard=$((index + 1))
  VLLM_SERVER=${servers[index]} framejudge run "$@" --shard "$shard/${#servers[@]}" --workspace "$out/shard-$shard" \
    >"$out/shard-$shard.log" 2>&1 &
done
wait

# This names any shard that did not finish. Its log says why.
exec framejudge merge "$out"
