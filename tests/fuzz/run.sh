#!/usr/bin/env bash
# Usage: run.sh BUILD-FOLDER SECONDS [NAME...]
# Runs each fuzz target whose path holds one of the names, or all. Its corpus grows in the build
# folder, from the inputs in tests/fuzz/AREA/TARGET.seeds/ and with TARGET.dict, where they exist.
set -euo pipefail
build=$1 seconds=$2
shift 2

for source in tests/fuzz/*/*_fuzz.c; do
    target=${source#tests/fuzz/} target=${target%.c} stem=${source%_fuzz.c}
    grep -qF "$(printf '%s\n' "${@:-_fuzz}")" <<<"$target" || continue
    corpus=$build/corpus/$target
    mkdir -p "$corpus"
    arguments=(-max_total_time="$seconds" -timeout=20 -artifact_prefix="$corpus-" "$corpus")
    [[ ! -d $stem.seeds ]] || arguments+=("$stem.seeds")
    [[ ! -f $stem.dict ]] || arguments+=(-dict="$stem.dict")
    echo "== $target"
    "$build/bin/$target" -verbosity=0 -print_final_stats=1 "${arguments[@]}"
done
