#!/usr/bin/env bash
# Starts a one-node Slurm on loopback, and runs docs/examples/slurm.sh on it. Needs root and Debian's
# slurmctld, slurmd, slurm-client and munge. Not part of `make test`.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}" 2>/dev/null; wait; rm -rf "$work"' EXIT
export PATH=$root/build/bin:$PATH SLURM_CONF=$work/slurm.conf
cd "$work"
chmod 755 .

cat >slurm.conf <<CONF
ClusterName=relit
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=node Default=YES
CONF

wait_for() {
    for _ in {1..300}; do
        "$@" && return
        sleep 0.2
    done
    tail ./*.log >&2
    return 1
}
node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }

mungekey --create --keyfile=munge.key
munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" &>munged.log &
daemons+=($!)
wait_for test -S munge.socket
slurmctld -D &>slurmctld.log &
daemons+=($!)
slurmd -D -N node &>slurmd.log &
daemons+=($!)
wait_for node_is_idle

mkdir suite
for number in {1..22}; do
    echo "RUN: echo $number >> $work/ran" >"suite/$number.test"
done
"$root/docs/examples/slurm.sh" suite
sort -n ran | diff - <(seq 22)

echo "RUN: false" >suite/7.test
status=0
"$root/docs/examples/slurm.sh" suite || status=$?
((status == 1))

rm shard-3.json
status=0
relit merge shard-*.json || status=$?
((status == 2))
echo "Slurm ran each test once; a failure and a lost shard both failed the merge."
