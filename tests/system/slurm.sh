#!/usr/bin/env bash
# Run a command against a one-machine Slurm, then stop it:  tests/system/slurm.sh COMMAND...
# Needs root, and Debian's slurm-wlm and munge. It listens on loopback only.
set -euo pipefail

conf=/etc/slurm/slurm.conf
if [ -e "$conf" ] || [ -n "${SLURM_CONF:-}" ] || pgrep -x 'slurmctld|slurmd' >/dev/null; then
    echo "A Slurm is already configured here, so this script will not touch it." >&2
    exit 1
fi

state=$(mktemp -d)
chmod 755 "$state"
daemons=()
stop() {
    timeout 10 scancel --me 2>/dev/null || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$conf" "$state"
}
trap stop EXIT

host=$(hostname -s)
mkdir -p /etc/slurm
cat >"$conf" <<CONF
ClusterName=credence
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$state/munge.socket
SlurmUser=root
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=$host NodeAddr=127.0.0.1 CPUs=8 RealMemory=16000 State=UNKNOWN
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
CONF

mungekey --create --keyfile "$state/munge.key"
munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
    --pid-file "$state/munged.pid" --seed-file "$state/munged.seed" &>"$state/munged.log" &
daemons+=($!)
for _ in $(seq 50); do [ -S "$state/munge.socket" ] || sleep 0.1; done
for daemon in slurmctld slurmd; do
    "$daemon" -D &>"$state/$daemon.log" &
    daemons+=($!)
done

for _ in $(seq 30); do
    if [ "$(sinfo --noheader --format %T 2>/dev/null)" = idle ]; then
        "$@"
        exit
    fi
    sleep 1
done
tail -n 20 "$state"/*.log >&2
exit 1
