; The module of the inline-* cases. The Nth line of a function has the probe N + 1, if any.
; The call of @tally costs 45, which is the threshold for cold calls.
target triple = "x86_64-unknown-linux-gnu"

define void @leaf() #0 !dbg !10 {
  ret void
}

define void @tally() #0 !dbg !11 {
  call void @emit(i32 1),
      !dbg !DILocation(line: 21, column: 5, scope: !DILexicalBlockFile(scope: !11, file: !0, discriminator: 455082007))
  call void @emit(i32 2),
      !dbg !DILocation(line: 22, column: 5, scope: !DILexicalBlockFile(scope: !11, file: !0, discriminator: 455082015))
  store i8 0, ptr null
  ret void
}

define void @order() #0 !dbg !12 {
  call void @leaf(),
      !dbg !DILocation(line: 31, column: 5, scope: !DILexicalBlockFile(scope: !12, file: !0, discriminator: 455082007))
  call void @tally(),
      !dbg !DILocation(line: 32, column: 5, scope: !DILexicalBlockFile(scope: !12, file: !0, discriminator: 455082015))
  ret void
}

define void @walk() #0 !dbg !13 {
  call void @leaf(),
      !dbg !DILocation(line: 41, column: 5, scope: !DILexicalBlockFile(scope: !13, file: !0, discriminator: 455082007))
  call void @walk(),
      !dbg !DILocation(line: 42, column: 5, scope: !DILexicalBlockFile(scope: !13, file: !0, discriminator: 455082015))
  ret void
}

define void @on_key() #0 !dbg !14 {
  call void @leaf(),
      !dbg !DILocation(line: 51, column: 5, scope: !DILexicalBlockFile(scope: !14, file: !0, discriminator: 455082007))
  ret void
}

define void @on_mouse() #0 !dbg !15 {
  ret void
}

define void @on_timer() #0 !dbg !16 {
  ret void
}

define void @on_quit() #0 !dbg !17 {
  ret void
}

define void @buffered(ptr noalias %out) #0 !dbg !18 {
  %own = alloca i64
  %marked = alloca i64
  call void @llvm.lifetime.start.p0(ptr %marked)
  store ptr %own, ptr %out
  call void @leaf(),
      !dbg !DILocation(line: 91, column: 5, scope: !DILexicalBlockFile(scope: !18, file: !0, discriminator: 455082007))
  ret void
}

define void @dispatch(ptr %handler) #0 !dbg !19 {
  call void %handler(),
      !dbg !DILocation(line: 101, column: 5, scope: !DILexicalBlockFile(scope: !19, file: !0, discriminator: 387973143))
  ret void
}

define void @unrolled() #0 !dbg !20 {
  call void @order(),
      !dbg !DILocation(line: 111, column: 5, scope: !DILexicalBlockFile(scope: !20, file: !0, discriminator: 428867607))
  call void @order(),
      !dbg !DILocation(line: 111, column: 5, scope: !DILexicalBlockFile(scope: !20, file: !0, discriminator: 415760407))
  call void @leaf(),
      !dbg !DILocation(line: 112, column: 5, scope: !20)
  ret void
}

define void @main(i1 %open, ptr %p) #0 !dbg !21 {
  call void @order(),
      !dbg !DILocation(line: 121, column: 5, scope: !DILexicalBlockFile(scope: !21, file: !0, discriminator: 455082007))
  call void @tally(),
      !dbg !DILocation(line: 122, column: 5, scope: !DILexicalBlockFile(scope: !21, file: !0, discriminator: 455082015))
  br i1 %open, label %serve, label %end
serve:
  call void @walk(),
      !dbg !DILocation(line: 124, column: 5, scope: !DILexicalBlockFile(scope: !21, file: !0, discriminator: 455082031))
  call void @buffered(ptr %p),
      !dbg !DILocation(line: 125, column: 5, scope: !DILexicalBlockFile(scope: !21, file: !0, discriminator: 455082039))
  br label %end
end:
  call void @dispatch(ptr @on_key),
      !dbg !DILocation(line: 127, column: 5, scope: !DILexicalBlockFile(scope: !21, file: !0, discriminator: 455082055))
  ret void
}

declare void @emit(i32)
declare void @fill(ptr)
attributes #0 = { "use-sample-profile" }

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!2}
!llvm.pseudo_probe_desc = !{!30, !31, !32, !33, !34, !35, !36, !37, !38, !39, !40, !41}
!0 = !DIFile(filename: "shop.c", directory: "")
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !0)
!2 = !{i32 2, !"Debug Info Version", i32 3}
!10 = distinct !DISubprogram(name: "leaf", file: !0, line: 10, unit: !1)
!11 = distinct !DISubprogram(name: "tally", file: !0, line: 20, unit: !1)
!12 = distinct !DISubprogram(name: "order", file: !0, line: 30, unit: !1)
!13 = distinct !DISubprogram(name: "walk", file: !0, line: 40, unit: !1)
!14 = distinct !DISubprogram(name: "on_key", file: !0, line: 50, unit: !1)
!15 = distinct !DISubprogram(name: "on_mouse", file: !0, line: 60, unit: !1)
!16 = distinct !DISubprogram(name: "on_timer", file: !0, line: 70, unit: !1)
!17 = distinct !DISubprogram(name: "on_quit", file: !0, line: 80, unit: !1)
!18 = distinct !DISubprogram(name: "buffered", file: !0, line: 90, unit: !1)
!19 = distinct !DISubprogram(name: "dispatch", file: !0, line: 100, unit: !1)
!20 = distinct !DISubprogram(name: "unrolled", file: !0, line: 110, unit: !1)
!21 = distinct !DISubprogram(name: "main", file: !0, line: 120, unit: !1)
!30 = !{i64 7399155579282764986, i64 1, !"leaf"}
!31 = !{i64 969344399231419789, i64 1, !"tally"}
!32 = !{i64 -8846993319675322000, i64 1, !"order"}
!33 = !{i64 3845794213474335046, i64 1, !"walk"}
!34 = !{i64 -9144664931550051579, i64 1, !"on_key"}
!35 = !{i64 8552693118299022363, i64 1, !"on_mouse"}
!36 = !{i64 8001437868883942765, i64 1, !"on_timer"}
!37 = !{i64 6773889570906163933, i64 1, !"on_quit"}
!38 = !{i64 1957616501114484363, i64 1, !"buffered"}
!39 = !{i64 -7762558725055652451, i64 1, !"dispatch"}
!40 = !{i64 2348298377629072279, i64 1, !"unrolled"}
!41 = !{i64 -2624081020897602054, i64 1, !"main"}
