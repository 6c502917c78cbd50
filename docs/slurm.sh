#!/usr/bin/env bash
# slurm.sh SHARDS run|verify|mutate [ARGUMENT...]
# Runs that command as a job array, and ends as the command would have on one machine. Start it in the
# target's folder, which all nodes must share, as they must sils. Further options go in SBATCH_ variables.
set -euo pipefail

if (($# < 2)); then
  echo "usage: slurm.sh SHARDS run|verify|mutate [ARGUMENT...]" >&2
  exit 2
fi
if [[ $1 == --task ]]; then
  exec sils "${@:3}" --json --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" >"$2/$SLURM_ARRAY_TASK_ID.json"
fi

mkdir -p .sils
shards=$(mktemp -d .sils/shards.XXXXXX)
# A task's status says little: a shard of verify always ends with 1, and merge notices one that died.
sbatch --wait --array="1-$1" --output="$shards/%a.log" "$0" --task "$shards" "${@:2}" >&2 || true
sils merge "$shards"/*.json
