#!/bin/bash
# Tests and times this machine's GPUs, and prints the table for docs/performance.md.
#
#   benches/gpu.sh [--device N[,N]]
#
# It tries the CUDA kernels and the shaders, whichever of them the machine's drivers can run.
#
# It takes about eight minutes, and needs curl. On Windows, run it in Git Bash. It uses the program that
# $DFMAP names, or else target/release/dfmap, which it builds first if cargo is installed, or else the dfmap
# on the PATH. Its files are in a temporary folder, and its server listens on loopback only.

set -euo pipefail
export LC_ALL=C
root=$(cd "$(dirname "$0")/.." && pwd)
scan_seconds=20

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

step() { echo "[$SECONDS s] $*" >&2; }

[[ $# -eq 0 || ($# -eq 2 && $1 == --device) ]] || fail "usage: benches/gpu.sh [--device N[,N]]"
gpus=${2:-}
command -v curl >/dev/null || fail "curl is not installed"
program=${DFMAP:-$root/target/release/dfmap}
if [[ -z ${DFMAP:-} ]] && command -v cargo >/dev/null; then
    cargo build --release --locked --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
elif [[ -z ${DFMAP:-} && ! -x $program ]]; then
    program=dfmap
fi
program=$(command -v "$program") || fail "there is no dfmap to run: install it or cargo, or set DFMAP"
program=$(cd "$(dirname "$program")" && pwd)/$(basename "$program")
SECONDS=0

work=$(mktemp -d)
server=
clean_up() {
    if [[ -n $server ]]; then
        kill "$server" 2>/dev/null || true
        wait "$server" || true
    fi
    cd /
    rm -rf "$work"
}
trap clean_up EXIT
trap 'exit 130' INT TERM HUP
cd "$work"
export DFMAP_CACHE=cache

# Runs dfmap with its report in the file $1. A kernel that fails must not pass for a slow one.
run() {
    local report=$1
    shift
    "$program" "$@" >"$report" 2>log || fail "dfmap $*: $(<log)"
    require_no_fault log
}
require_no_fault() { ! grep -E 'failed its trial|is dropped|crashed|CUDA kernels are not used' "$1" >&2 || fail "a kernel went wrong"; }

# The first number with the name $1 in the JSON file $2.
field() { grep -oE "\"$1\": ?[0-9.e+-]+" "$2" | sed -n '1s/.*: *//p'; }
calculate() { awk "BEGIN { printf \"%.${2:-0}f\", $1 }"; }
grouped() { sed -E -e :again -e 's/([0-9])([0-9]{3})(,|$)/\1,\2\3/' -e 't again' <<<"$1"; }
row() { echo "| $1 | $2 | $3 |" >>table; }

# Every variant must pass a known answer before it is timed. This leaves a line for each kernel and hash in
# `kernels`: the hash, the kernel, its rate, the GPU's number, its name, its driver and its variants' rates.
time_variants() {
    step "Testing and timing each variant of both hashes"
    run bench bench --kernel gpu ${gpus:+--device "$gpus"} --time 3s
    awk '
        function end_row() { if (row) print row "\t" variants; row = variants = "" }
        /^(MiMC|Poseidon2)/ { end_row(); hash = $1 }
        /^(cuda|gpu)-/ {
            end_row()
            name = $0
            sub(/^[^:]*: /, "", name)
            row = hash "\t" $1 "\t" $3 "\t" ($6 + 0) "\t" name
        }
        /^ +driver / { sub(/^ +/, ""); sub(/; workgroups.*/, ""); row = row "\t" $0 }
        /^ +best batch / { variants = variants (variants ? "; " : "") $6 " " $7 }
        END { end_row() }
    ' bench >kernels
    [[ -s kernels ]] || fail "no GPU kernel works: $(<log)"
    while IFS=$'\t' read -r hash kernel rate gpu _ _ variants; do
        row "$hash, \`$kernel\` on GPU $gpu" "$rate hashes a second" "Best batch, by workgroup size: $variants"
    done <kernels
}

# At a rarity of 1 every cell is a planet, so the reference checks every whole hash. At the usual kind of
# rarity, the planets must be those that the CPU finds.
test_exactness() {
    step "Comparing each kernel's planets with the CPU's"
    local index=0 case world kernel
    for case in "round5 1 64" "aztec 1 64" "round5 300 256" "aztec 300 256" "arena 12000 2048"; do
        read -r world rarity half <<<"$case"
        local scan=(scan "$world" --set "PLANET_RARITY=$rarity" --rect "-$half,-$half,$half,$half")
        for kernel in cpu $(cut -f 2 kernels | sort -u); do
            index=$((index + 1))
            local choice=(--kernel "$kernel")
            [[ $kernel == cpu || -z $gpus ]] || choice+=(--device "$gpus")
            run report "${scan[@]}" "${choice[@]}" -o "exact-$index.dfmap"
            run "$kernel.csv" planets "exact-$index.dfmap" --format csv
            (($(wc -l <"$kernel.csv") > 100)) || fail "$kernel found too few planets in $world"
            cmp -s cpu.csv "$kernel.csv" || fail "$kernel and the CPU find other planets in $world at rarity $rarity"
        done
    done
}

time_scans() {
    local world
    for world in round5 aztec arena; do
        step "Scanning $world for $scan_seconds s"
        run report scan "$world" --radius 1000000 --time "${scan_seconds}s" --kernel gpu ${gpus:+--device "$gpus"} \
            -o "$world.dfmap" --format json
        local rate
        rate=$(calculate "$(field cells report) / $(field seconds report)")
        [[ $world != round5 ]] || mimc_rate=$rate
        local used
        used=$(grep -oE '"(cuda|gpu)-[a-z0-9]+"' report | tr -d '"' | sort -u | xargs)
        row "A scan of \`$world\`" "$(grouped "$rate") cells a second" \
            "$scan_seconds s with $used, and no CPU kernel; $(grouped "$(field planets report)") planets confirmed and stored"
        rm -f "$world.dfmap"*
    done
}

# Asks for $2 chunks of side $1, one after another and too far apart to be predicted. Prints the median time.
time_requests() {
    local side=$1 count=$2 index requests=()
    for ((index = 0; index < count; index++)); do
        local footprint="{\"bottomLeft\":{\"x\":$((index * 1048576)),\"y\":$3},\"sideLength\":$side}"
        ((index == 0)) || requests+=(--next)
        requests+=(--silent --show-error --fail --noproxy '*' --max-time 60 --write-out '%{time_total}\n'
            --output "reply-$side-$index" "$url"
            --data "{\"chunkFootprint\":$footprint,\"planetRarity\":12000,\"planetHashKey\":115}")
    done
    curl "${requests[@]}" | sort -n | sed -n "$(((count + 1) / 2))p"
}

time_serve() {
    step "Timing serve"
    "$program" serve round5 --port 0 --kernel gpu ${gpus:+--device "$gpus"} 2>serve.log &
    server=$!
    until url=$(grep -oE 'http://[^ ]+/mine' serve.log); do
        kill -0 "$server" 2>/dev/null || fail "serve did not start: $(<serve.log)"
        sleep 0.2
    done
    # A slow device gets fewer requests, and a smaller large one.
    local count=51 side=256 seconds
    ((mimc_rate > 1000000)) || count=3
    while ((side < 16384 && side * side * 4 < mimc_rate)); do side=$((side * 2)); done

    seconds=$(time_requests 256 "$count" 0) || fail "serve did not answer"
    row "\`serve\`: a chunk of 256" "$(calculate "1000 * $seconds" 1) ms" "The median of $count, back to back and none predicted"
    seconds=$(time_requests "$side" 3 1048576) || fail "serve did not answer"
    row "\`serve\`: a chunk of $side" "$(grouped "$(calculate "$side * $side / $seconds")") cells a second" \
        "The median of 3, none predicted"
    require_no_fault serve.log

    run report scan round5 --rect 0,0,256,256 --kernel cpu -o served.dfmap --format json
    local served
    served=$(grep -o '"hash"' reply-256-0 | wc -l)
    ((served == $(field planets report))) || fail "serve and the CPU find other planets"
}

time_variants
test_exactness
time_scans
time_serve
step "Everything passed"

echo
sed -n 1p bench
echo
cut -f 4-6 kernels | sort -u | while IFS=$'\t' read -r gpu name driver; do
    echo "- GPU $gpu: $name, $driver"
done
echo
heading=Measured
if grep -q ', software\]' kernels; then
    heading="Measured in SOFTWARE"
    printf '%s\n\n' "**No GPU was found. A software driver ran the shaders on the CPU, so no figure here is a GPU's.**"
fi
echo "| | $heading | Method |"
echo "|---|---|---|"
cat table
