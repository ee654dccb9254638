#!/usr/bin/env bash
# Spreads a search over a Slurm job array, and merges the shards once all have ended.
# Usage: search.sh SHARDS DIR FIELD [ARGUMENTS OF limbsmith build]...
# limbsmith and the working directory must be visible from every node.
set -euo pipefail
shards=$1 output=$2
shift 2

array=$(sbatch --parsable --array="1-$shards" --requeue --job-name=limbsmith-search \
    /dev/stdin "$shards" "$output" "$@" <<'JOB'
#!/bin/sh
shard=$SLURM_ARRAY_TASK_ID/$1 folder=$2-shards/$SLURM_ARRAY_TASK_ID
shift 2
exec limbsmith build "$@" --shard "$shard" --resume -o "$folder"
JOB
)

sbatch --dependency="afterany:${array%%;*}" --job-name=limbsmith-merge /dev/stdin "$output" <<'JOB'
#!/bin/sh
exec limbsmith merge "$1"-shards/* -o "$1"
JOB
