#!/usr/bin/env bash
# Judges as a Slurm job array, waits, and merges the shards. It exits as one run would have.
# Usage: slurm.sh SHARDS [ARGUMENTS OF `katajudge run`]...
#
# Start it in the project, on a file system that the nodes share, with katajudge on PATH.
# BASELINE may name a record to compare with. SBATCH_PARTITION and its kin go to Slurm as usual.
set -euo pipefail
count=$1
shift
mkdir -p reports
shards=$(mktemp -d reports/shards-XXXXXX)

# A shard only records. The merge decides, and fails if a record is missing.
sbatch --wait --array="1-$count" --job-name=katajudge --output="$shards/%a.log" \
  /dev/stdin "$shards" "$@" <<'JOB' || true
#!/usr/bin/env bash
exec katajudge run --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
  --reports "$1/$SLURM_ARRAY_TASK_ID" "${@:2}"
JOB

echo "The shards' logs are in $shards."
katajudge report "$shards"/*/katajudge.json ${BASELINE:+--baseline "$BASELINE"}
