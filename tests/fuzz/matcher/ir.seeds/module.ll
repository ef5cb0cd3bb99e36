; A little of everything that the reader tells apart.
source_filename = "a.cpp"
target datalayout = "e-p:64:64-i64:64"
target triple = "x86_64-pc-linux-gnu"
module asm "nop"
%pair = type { i32, [2 x <4 x i8>] }
$f = comdat any
@table = internal constant [2 x ptr] [ptr @f, ptr getelementptr (i8, ptr @0, i64 1)], align 8
@0 = private constant [2 x i8] c"a\00"
@other = alias void (), ptr @f

define linkonce_odr void @f() #0 comdat personality ptr @"g\01" !dbg !4 {
entry:
  call void @llvm.pseudoprobe(i64 -1, i64 1, i32 0, i64 -1), !dbg !6
  %p = tail call noalias ptr @_Znwm(i64 noundef 4) #0, !dbg !7
    #dbg_value(ptr %p, !4, !DIExpression(), !6)
  %n = invoke i32 (i8*, ...) bitcast (i32 (...)* @"g\01" to i32 (i8*, ...)*)(i8* null)
          to label %done unwind label %pad, !dbg !DILocation(line: 9, scope: !5)
pad:
  %e = landingpad { ptr, i32 }
          catch ptr @0
  call void asm sideeffect "nop", ""() [ "deopt"(i32 1) ]
  switch i32 0, label %done [
    i32 1, label %pad
  ]
done: /* comment */
  %q = phi ptr [ @f, %entry ], [ %p, %pad ]
  call void %q()
  ret void
}
declare !dbg !4 i32 @"g\01"(...)
declare ptr addrspace(1) @_Znwm(i64)
attributes #0 = { noinline memory(none) "key"="value" }

!llvm.module.flags = !{!0}
!llvm.pseudo_probe_desc = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i64 -1, i64 2, !"f"}
!2 = !DIFile(filename: "a.cpp", directory: "/")
!3 = distinct !DILexicalBlock(scope: !4, file: !2, line: 2, column: 1)
!4 = distinct !DISubprogram(name: "f", linkageName: "_Z1fv", file: !2, line: 1)
!5 = !DILexicalBlockFile(scope: !3, file: !2, discriminator: 7)
!6 = !DILocation(line: 3, column: 4, scope: !5)
!7 = !DILocation(line: 4, column: 5, scope: !4, inlinedAt: !6)
^0 = module: (path: "a", hash: (0, 0))
