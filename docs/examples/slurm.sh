#!/bin/sh
# Usage: slurm.sh PATH...
# Runs the tests as an array of four jobs, from a folder that the nodes share. relit merge then gives
# the verdict, and fails if a job was lost.
rm -f shard-*.json
sbatch --wait --array=1-4 --output=shard-%a.log /dev/stdin "$@" <<'JOB'
#!/bin/sh
exec relit --shard auto -o "shard-$SLURM_ARRAY_TASK_ID.json" "$@"
JOB
exec relit merge shard-*.json -o results.json
