#!/bin/bash
# Runs cluster/scan.sbatch on a private two-node Slurm, kills and requeues a task in mid-scan, and
# checks that the merged map equals a single scan's. Then checks that a merge with a gap fails.
#
#   DFMAP=target/release/dfmap benches/cluster.sh
#
# Slurm listens on loopback only, and keeps its state, keys and sockets in a temporary folder.

set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
PATH=$PATH:/usr/sbin
# The slowest kernel leaves time to interrupt a small scan, however fast the machine.
scan=(round5 --radius 600 --center "100,-50" --kernel portable)

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Tries a command until it succeeds, for at most $1 seconds.
within() {
    local deadline=$((SECONDS + $1))
    shift
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.1
    done
}

missing=()
for need in slurmctld:slurmctld slurmd:slurmd sbatch:slurm-client munged:munge sqlite3:sqlite3 ss:iproute2; do
    command -v "${need%:*}" >/dev/null || missing+=("${need#*:}")
done
((${#missing[@]} == 0)) || fail "programs are missing: apt-get install ${missing[*]}"
dfmap=${DFMAP:-$root/target/release/dfmap}
[[ -f $dfmap && -x $dfmap ]] || fail "$dfmap is not a program: run cargo build --release, or set DFMAP"
dfmap=$(realpath "$dfmap")

# Slurm binds either every address or the one that the host's name resolves to.
address=$(getent ahostsv4 "$HOSTNAME" | awk 'NR == 1 { print $1 }') || true
[[ $address == 127.* ]] || fail "$HOSTNAME does not resolve to loopback, so Slurm cannot be kept there. Run:
  sudo unshare --uts sh -c 'hostname localhost && DFMAP=$dfmap $0'"

# Nothing here may reach a cluster that the caller uses.
unset "${!SLURM@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}" "${!SINFO_@}" "${!SCONTROL_@}" RAYON_NUM_THREADS
unset CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES GPU_DEVICE_ORDINAL
work=$(mktemp -d)
export SLURM_CONF=$work/slurm.conf
daemons=()

slurm() { timeout 15 "$@"; }
is_gone() { ! kill -0 "$1" 2>/dev/null; }
is_drained() {
    local queue
    queue=$(slurm squeue --noheader) && [[ -z $queue ]]
}

clean_up() {
    local status=$? index
    set +e
    trap '' INT TERM HUP
    # The jobs are not this script's children, so the private Slurm must end them.
    if [[ -n ${array:-} ]]; then
        slurm scancel --user="$UID"
        within 20 is_drained || echo "warning: some jobs did not end" >&2
    fi
    for ((index = ${#daemons[@]} - 1; index >= 0; index--)); do
        kill "${daemons[index]}" 2>/dev/null
        within 10 is_gone "${daemons[index]}" || kill -KILL "${daemons[index]}"
    done
    ((status == 0)) || tail -n 12 "$work"/*.log >&2
    rm -rf "$work"
    exit "$status"
}
trap clean_up EXIT
trap 'exit 130' INT TERM HUP
cd "$work"

# Three free ports, below the range that the kernel hands out.
are_ports_free() {
    port=$((20000 + RANDOM % 10000))
    [[ -z $(ss -Htan "sport >= :$port and sport <= :$((port + 2))") ]]
}
within 5 are_ports_free || fail "no ports are free"

mkdir state node1 node2
cat >slurm.conf <<CONF
ClusterName=dfmap
SlurmctldHost=${HOSTNAME%%.*}($address)
SlurmctldPort=$port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/munge
# A requeued job waits for its old credential to expire, which by default takes two minutes.
AuthInfo=socket=$work/munge.socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/%n
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
KillWait=2
MessageTimeout=5
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=node1 NodeAddr=$address Port=$((port + 1)) CPUs=1
NodeName=node2 NodeAddr=$address Port=$((port + 2)) CPUs=1
PartitionName=all Nodes=ALL Default=YES
CONF

start() {
    local name=$1
    shift
    "$@" </dev/null >"$name.log" 2>&1 &
    daemons+=($!)
}
are_nodes_idle() { [[ $(slurm sinfo --noheader --format='%D %t' 2>/dev/null) == "2 idle" ]]; }

mungekey --create --keyfile="$work/munge.key"
# --force accepts a socket in a folder that other users cannot enter.
start munged munged --foreground --force --socket="$work/munge.socket" --key-file="$work/munge.key" \
    --pid-file="$work/munged.pid" --seed-file="$work/munged.seed"
within 10 test -S munge.socket || fail "munged did not start"
start slurmctld slurmctld -D
start node1 slurmd -D -N node1
start node2 slurmd -D -N node2
within 30 are_nodes_idle || fail "the nodes did not come up"
listening=$(ss -Htln "sport >= :$port and sport <= :$((port + 2))" | awk '{ print $4 }' | sort | xargs)
[[ $listening == "$address:$port $address:$((port + 1)) $address:$((port + 2))" ]] ||
    fail "Slurm is not on loopback only: $listening"
echo "$(slurmd -V) has two nodes, and listens on $listening"

# A wrapper that records each task's process and node, and then runs dfmap.
cat >dfmap <<SH
#!/bin/bash
[[ \$1 != scan ]] || echo "\$\$ \$SLURMD_NODENAME" >>"task-\$SLURM_ARRAY_TASK_ID"
exec $(printf %q "$dfmap") "\$@"
SH
chmod +x dfmap

submit() { DFMAP=$work/dfmap slurm sbatch --parsable "$1" "$root/cluster/scan.sbatch" "${@:2}"; }
query() { sqlite3 -cmd '.timeout 5000' "$@"; }
cells() { query "$1" 'SELECT coalesce(sum(side * side), 0) FROM coverage'; }
has_cells() { [[ -s $1 ]] && (($(cells "$1") > 0)); }
states() { slurm squeue --noheader --states=all --format=%T "$@"; }
has_failed() { [[ $(states --jobs="$1") == FAILED ]]; }

array=$(submit --array=0-3 merged.dfmap "${scan[@]}" --format json)
shard=merged.dfmap.shards/0-of-4.dfmap
within 60 has_cells "$shard" || fail "task 0 stored nothing"
read -r pid _ <task-0
kill -KILL "$pid" || fail "task 0 ended before it could be killed"
within 20 has_failed "${array}_0" || fail "Slurm did not see task 0 die"
# Count in a copy of the shard, so that dfmap is the first program to open any journal that the kill left.
mkdir killed
cp "$shard"* killed
kept=$(cells killed/0-of-4.dfmap)
slurm scontrol requeue "${array}_0"
echo "Killed task 0 with $kept cells stored, and requeued it"

within 120 is_drained || fail "the jobs did not end"
merges=$(states --name="dfmap-$array-merge" --sort=i)
[[ $merges == *COMPLETED ]] || fail "the merge ended as: ${merges:-nothing}"
[[ $(awk '{ print $2 }' task-* | sort -u | xargs) == "node1 node2" ]] || fail "a node ran no task"
[[ $(<"dfmap-${array}_0.log") =~ \"cells\":([0-9]+) ]] || fail "task 0 did not finish"
resumed=${BASH_REMATCH[1]}
((resumed > 0)) || fail "task 0 was killed too late to leave anything to resume"
((kept + resumed == $(cells "$shard"))) || fail "task 0 kept $kept cells and hashed $resumed, of $(cells "$shard")"
echo "Task 0 resumed, and hashed only its other $resumed cells"

timeout 120 "$dfmap" scan "${scan[@]}" -o single.dfmap >single.log 2>&1 || fail "the single scan failed"
for table in 'coverage ORDER BY z' 'planet ORDER BY x, y'; do
    for map in single merged; do
        query -quote "$map.dfmap" "SELECT * FROM $table" >"$map.rows"
    done
    [[ -s single.rows ]] || fail "the single scan has no ${table%% *} rows"
    diff single.rows merged.rows | head -n 20 >&2 || fail "the maps' ${table%% *} rows differ"
    echo "The merged map and a single scan have the same $(wc -l <single.rows) ${table%% *} rows"
done

array=$(submit --array=0-1 short.dfmap "${scan[@]}" --time 100ms)
within 60 is_drained || fail "the jobs that stop early did not end"
[[ $(states --name="dfmap-$array-merge") == FAILED ]] || fail "a merge with a shard missing did not fail once"
grep -q 'part of the map is missing' "dfmap-$array-merge.log" || fail "the merge did not say that part of the map is missing"
echo "A merge with a shard missing fails, and says so"
echo "Passed in $SECONDS s"
