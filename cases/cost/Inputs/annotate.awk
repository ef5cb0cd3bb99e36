# Gives a module the debug information and the attribute that profile loading needs. Writes a
# profile in which each marked call is hot, and the list of the costs in the marks. A marked call
# must be on one line, and an indirect one names its target first: "; to @target, cost 5".
/^define / {
    match($0, /@[A-Za-z0-9_.]+/)
    name = substr($0, RSTART + 1, RLENGTH - 1)
    start = NR
    print name ":9000:1\n 0: 1000" > profile
    subprograms = subprograms sprintf("!%d = distinct !DISubprogram(name: \"%s\", file: !1000, " \
                                      "line: %d, unit: !1001)\n", 2000 + NR, name, NR)
    if (!/; no profile$/)
        sub(/( gc .*| personality .*)? \{( *;.*)?$/, " \"use-sample-profile\"&")
    sub(/ \{( *;.*)?$/, " !dbg !" 2000 + NR "&")
}

/^ +(%[^ ]+ = )?(tail )?(call|invoke) / && !/ @llvm\./ {
    mark = index($0, ";") ? substr($0, index($0, ";")) : ""
    callee = mark ~ /@/ ? mark : $0
    match(callee, /@[A-Za-z0-9_.]+[(,]/)
    if (mark ~ / (cost|stays)/)
        print " " NR - start ": " substr(callee, RSTART + 1, RLENGTH - 2) ":1000\n  0: 1000" > profile
    if (match(mark, /cost [-0-9a-z]+/))
        print "line " NR ": " substr(mark, RSTART, RLENGTH) > wanted
    sub(/ *(;.*)?$/, ", !dbg !DILocation(line: " NR ", scope: !" 2000 + start ")")
}

# "%sum = add i8 1, 2 ; is i8 3" gains instructions that are free only if that is found to be so.
/^ +%[^ ]+ = .*; is / {
    type = $(NF - 1)
    sub(/; is .*/, sprintf("%%is%d = %s %s %s, %s  %%by%d = select i1 %%is%d, i8 0, i8 1  " \
                           "%%any%d = freeze i8 poison  %%test%d = add i8 %%any%d, %%by%d", NR,
                           type ~ /float|double/ ? "fcmp oeq" : "icmp eq", type, $1, $NF, NR, NR, NR,
                           NR, NR, NR))
}

# A test for null that nothing uses would be free.
/^ +icmp / {
    $0 = "  %used" NR " =" $0 "  freeze i1 %used" NR
}

{ print }

END {
    print "!llvm.dbg.cu = !{!1001}\n!llvm.module.flags = !{!1002}"
    print "!1000 = !DIFile(filename: \"now.c\", directory: \"\")"
    print "!1001 = distinct !DICompileUnit(language: DW_LANG_C, file: !1000)"
    print "!1002 = !{i32 2, !\"Debug Info Version\", i32 3}"
    printf "%s", subprograms
}
