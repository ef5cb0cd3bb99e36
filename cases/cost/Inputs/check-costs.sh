#!/bin/sh
# Usage: check-costs.sh MODULE FOLDER OPT...
# Asks OPT to inline each call of MODULE that ends in "; cost N", "; cost always", "; cost unknown"
# or "; stays", and compares. Functions are loaded in the order of the text, so a callee has had its
# own marked calls inlined. annotate.awk explains the marks.
# To confirm a case, run this with LLVM's opt.
set -eu
annotate=$(dirname "$0")/annotate.awk module=$1 folder=$2
shift 2
mkdir -p "$folder"
awk -v profile="$folder/profile" -v wanted="$folder/wanted" -f "$annotate" "$module" > "$folder/now.ll"
"$@" "$folder/now.ll" -passes=sample-profile -sample-profile-file="$folder/profile" \
    -sample-profile-top-down-load=false -use-profiled-call-graph=false -pass-remarks=inline \
    -disable-output 2> "$folder/remarks" || { cat "$folder/remarks"; exit 1; }
sed -n -e 's/^remark: now.c:\([0-9]*\):.*(cost=\([-0-9a-z]*\).*/line \1: cost \2/p' \
    -e 's/^remark: now.c:\([0-9]*\):.*/line \1: cost unknown/p' "$folder/remarks" |
    sort -n -k 2 | diff "$folder/wanted" -
