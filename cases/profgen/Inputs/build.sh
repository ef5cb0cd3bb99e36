#!/bin/sh
# Usage: build.sh FOLDER [LINKER-FLAG...]
#
# Builds FOLDER/program from FOLDER/program.s, which may use the macros of probes.s or lines.s, and
# turns each FOLDER/NAME.trace into the perf script FOLDER/NAME.script. In a trace, {LABEL} stands
# for that address in hex, FROM>TO for a branch record, and a line "mapped" for the program's
# mmap event.
set -eu
inputs=$(cd "$(dirname "$0")" && pwd)
cd "$1"
shift

awk -F '[ ,]+' '$1 == "function" || $2 == "inlined" { print $2; print $3 }' program.s |
    grep -E '^[[:alnum:]_.]+$' | sort -u | while read -r name; do
    printf %s "$name" | md5sum |
        sed -E "s/(..)(..)(..)(..)(..)(..)(..)(..).*/.set guid.$name, 0x\8\7\6\5\4\3\2\1/"
done >guids.s
as --gdwarf-5 guids.s "$inputs/probes.s" "$inputs/lines.s" program.s -o program.o
ld -e main -z separate-code -z noexecstack -Ttext=0x401000 "$@" program.o -o program

nm program | sed -nE 's|^0*([0-9a-f]+) [Tt] (.*)|s/\\{\2\\}/\1/g|p' >labels.sed
event='PERF_RECORD_MMAP2 7/7: [0x401000(0x1000) @ 0x1000 08:01 9 0]: r-xp /opt/program'
for trace in *.trace; do
    sed -E -f labels.sed -e 's|([0-9a-f]+)>([0-9a-f]+)|0x\1/0x\2/P/-/-/0 |g' \
        -e "s|^mapped\$|$event|" "$trace" >"${trace%.trace}.script"
done
if grep '{' ./*.script >&2; then
    echo "build.sh: the program lacks a label that these lines name" >&2
    exit 1
fi
