#!/bin/bash
# One shard for each task of a Slurm job array, and then a job that merges them:
#
#   job=$(sbatch --parsable --array=1-8 slurm.sh out/ questions.jsonl --model hf:OWNER/NAME --yes)
#   sbatch --dependency=afterany:$job --gpus=0 --wrap 'framejudge merge out/'
#
# All that follows the folder goes to "framejudge run". Set FRAMEJUDGE_CONFIG for a model in your config.
# To finish shards that timed out, submit the same array again: finished ones make no call.
#
#SBATCH --job-name=framejudge
#SBATCH --gpus=1
#SBATCH --cpus-per-task=8
#SBATCH --time=04:00:00
set -euo pipefail

out=${1:?Give a folder for the shards, then the arguments of "framejudge run".}
shift
# The array may count from 0 or from 1.
index=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))

# Each task has a workspace of its own, as machines cannot safely share one SQLite file.
exec framejudge run "$@" --shard "$index/$SLURM_ARRAY_TASK_COUNT" --workspace "$out/shard-$index"
