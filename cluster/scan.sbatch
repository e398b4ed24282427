#!/bin/bash
# Scans a world as a Slurm job array. Each task scans one shard, and a final job merges the shards into MAP.
#
#   sbatch --array=0-7 cluster/scan.sbatch MAP WORLD [SCAN FLAGS...]
#
# To use GPUs, put --gres=gpu:1 before the script's name. Each task then uses the GPU that Slurm gives it. MAP must be
# on a file system that all nodes share. To resume a scan, submit the same command again. If dfmap is not on the PATH,
# put its path in $DFMAP. See docs/clusters.md.
#
#SBATCH --job-name=dfmap
#SBATCH --nodes=1
#SBATCH --requeue
#SBATCH --output=dfmap-%A_%a.log
#SBATCH --open-mode=append

set -euo pipefail
dfmap=${DFMAP:-dfmap}

fail() {
    echo "error: $*" >&2
    exit 1
}

scan() {
    local map=$1
    shift
    # Slurm lists this task's GPUs in one of these variables. Vulkan ignores them, so pass the list to --device.
    local gpus=${CUDA_VISIBLE_DEVICES:-${ROCR_VISIBLE_DEVICES:-${GPU_DEVICE_ORDINAL:-}}}
    if [[ -n $gpus && $gpus != NoDevFiles && " $*" != *" --device"* ]]; then
        if [[ $gpus =~ ^[0-9]+(,[0-9]+)*$ ]]; then
            set -- "$@" --device "$gpus"
            # CUDA would hide the other cards, and the numbers would then no longer match dfmap's numbers.
            unset CUDA_VISIBLE_DEVICES
        # CUDA itself understands a list of UUIDs, which is how Slurm names MIG instances.
        elif [[ ! " $*" =~ \ --kernel[\ =]cuda ]]; then
            fail "Slurm names this task's GPUs $gpus, and not by their numbers. Add --kernel cuda, or choose them with --device"
        fi
    fi
    mkdir -p "$map.shards"
    (flock 9 && queue_merge "$map") 9>>"$map.shards/lock"
    export RAYON_NUM_THREADS=${RAYON_NUM_THREADS:-$SLURM_CPUS_ON_NODE}
    # exec lets Slurm's SIGTERM reach dfmap, which then stores its finished work and stops.
    exec "$dfmap" scan "$@" --shard auto -o "$map.shards/$SLURM_ARRAY_TASK_ID-of-$SLURM_ARRAY_TASK_COUNT.dfmap"
}

# Submits the merge job, unless one is already waiting. Every task calls this function, because any single task may
# never start, or may be requeued.
queue_merge() {
    local name=dfmap-$SLURM_ARRAY_JOB_ID-merge waiting
    waiting=$(squeue --noheader --user="$UID" --name="$name" --states=PENDING)
    [[ -z $waiting ]] || return 0
    sbatch --job-name="$name" --output="$name.log" --dependency="afterany:$SLURM_ARRAY_JOB_ID,singleton" \
        --partition="$SLURM_JOB_PARTITION" ${SLURM_JOB_ACCOUNT:+"--account=$SLURM_JOB_ACCOUNT"} \
        "$0" --merge "$1"
}

merge() {
    local map=$1 report
    local shards=("$map.shards"/*.dfmap)
    [[ -e ${shards[0]} ]] || fail "no task wrote a shard to $map.shards. Their logs say why"
    report=$("$dfmap" import "$map" "${shards[@]}" --format json)
    [[ $report =~ \"missing_cells\":\ *([0-9]+) ]] || fail "the import's report has no missing_cells: $report"
    ((BASH_REMATCH[1] == 0)) ||
        fail "part of the map is missing: $map lacks ${BASH_REMATCH[1]} cells. Submit the same command again to scan them"
    echo "$map is complete: $report"
}

if [[ $# -eq 2 && $1 == --merge ]]; then
    merge "$2"
elif [[ $# -ge 2 && $1 == *.dfmap && -n ${SLURM_ARRAY_JOB_ID:-} ]]; then
    scan "$@"
else
    fail "usage: sbatch --array=0-7 scan.sbatch MAP.dfmap WORLD [SCAN FLAGS...]"
fi
