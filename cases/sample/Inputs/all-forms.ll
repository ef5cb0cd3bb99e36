source_filename = "now.c"
target datalayout = "e-i64:64-n8:16:32:64" target triple = "x86_64-unknown-linux-gnu"
module asm "nop"
$group = comdat any
$"quoted" = comdat largest
%Pair = type <{ i32, ptr }>
%Hidden = type opaque
@text = private unnamed_addr constant [2 x i8] c"a\00", section "s", comdat($group), align 1, !note ! 3
@outside = external thread_local(initialexec) global %Pair, align 8 #0
@address = global i64 add nsw (i64 ptrtoint (ptr @text to i64), i64 1), comdat($"quoted") "key"="value"
@slot = global ptr getelementptr inbounds inrange(0, 1) (i8, ptr @text, i64 1)
@same = global ptr dso_local_equivalent @callee
@other = alias i8, ptr @text
@further = alias i8, getelementptr (i8, ptr @text, i64 1)
declare void @hook(ptr) unnamed_addr nounwind memory(read) "key"="value" align 4 gc "erlang"
declare void @typed(target("handle", i8, 1), ptr byval(i8))
declare !note !3 i32 @unwind(...)
!names = !{!3}
define i32 @callee(ptr %p, i32 %n) #0 section "code" prefix { i8 } { i8 1 } personality ptr @unwind !dbg !10 {
  %sum = add nuw nsw i32 %n, 1
    #dbg_value(i32 %sum, !4, !DIExpression(), !5)
  store volatile i64 ptrtoint (ptr @text to i64), ptr %p, align 8, !note !3
  %old = atomicrmw volatile sub ptr %p, i32 %sum seq_cst
  fence acquire
  %wide = zext i32 %n to i64
  %field = getelementptr %Pair, ptr %p, i64 %wide, i32 1
  %both = insertvalue { i32, [1 x i8] } { i32 1, [1 x i8] [ i8 2 ] }, i32 %n, 0
  %next = va_arg ptr %field, <2 x i32>
  store <{ i8 }> <{ i8 1 }>, ptr addrspace(1) null
  call void asm "nop", ""()
  %pair = load { i32
  }, ptr %p
  %low = icmp ult i32 %old, 5
  br i1 %low, label %1, label %choose
  notail call void @hook(ptr getelementptr (i8, ptr @text, i64 1)) nounwind
  br label %choose
choose:
  %which = phi i32 [ 1, %0 ], [ %sum, %1 ]
  switch i32 %which, label %end [ i32 1, label %try i32 2, label %end ]
try:
  invoke void @hook(ptr null) to label %end unwind label %pad
pad:
  %thrown = landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] [ptr @text]
  unreachable
end:
  ret i32 %sum
  uselistorder i32 %sum, { 2, 1, 0 }
}
define void @main(ptr %p) #0 !dbg !11 {
  tail call i32 @callee(ptr %p, i32 7), !dbg !DILocation(line: 2, scope: !11)
  ret void
}
uselistorder ptr @hook, { 1, 0 }
attributes #0 = { "use-sample-profile" }
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!2}
!0 = !DIFile(filename: "now.c", directory: "")
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !0)
!2 = !{i32 2, !"Debug\20Info\20Version", i32 3}
!3 = distinct ! { }
!4 = !DILocalVariable (name: "sum", scope: !10)
!5 = !DILocation (line: 1, scope: !10)
!10 = distinct !DISubprogram(name: "callee", file: !0, line: 1, unit: !1)
!11 = distinct !DISubprogram(name: "main", file: !0, line: 1, unit: !1)
^0 = module: (path: "now.o", hash: (0, 0, 0, 0, 0))
^1 = blockcount: 7
