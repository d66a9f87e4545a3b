#!/bin/sh
# One shard of a sweep for each task of a Slurm job array:
#
#   jitstress methods -- java -cp classes App > methods.txt
#   sbatch --wait --array=0-3 sweep.sbatch 4 found --timeout 10m --corpus methods.txt -- java -cp classes App
#   jitstress report found
#
# The report is the gate: it exits 1 for a failure, and 2 if anything is missing or unchecked.
#
# The number of shards is an argument because Slurm's own count is wrong when
# only some tasks are run again, as with --array=2. A task that is run again,
# or requeued, resumes its shard.
#SBATCH --job-name=jitstress
#SBATCH --requeue
shards=$1 out=$2
shift 2
jitstress sweep --out "$out/$SLURM_ARRAY_TASK_ID" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
  --jobs "${SLURM_CPUS_PER_TASK:-1}" "$@"
status=$?
# A finding is for the report to show. The task fails only if it could not do its job.
[ "$status" -eq 1 ] || exit "$status"
