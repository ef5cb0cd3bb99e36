; What the calls in a callee cost, and which of them keep a repeated load from being free.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

declare void @work(i32, i32)
declare i32 @peek(ptr) memory(argmem: read)
declare i32 @old_peek(ptr) readonly
declare void @poke(ptr) memory(read, argmem: readwrite)
declare double @sqrt(double)
declare float @sinf(float)
declare x86_fp80 @powl(x86_fp80, x86_fp80)
declare float @ceilf(float)
declare i64 @labs(i64)
declare ptr @__memcpy_chk(ptr, ptr, i64, i64)
declare void @llvm.x86.sse2.pause() nounwind

define void @ordinary(i32 %n) {
  call void @work(i32 %n, i32 1)
  tail call void @work(i32 %n, i32 2)
  ret void
}
define void @unknown_targets(ptr %target) {
  call void %target(i32 1, i32 2)
  call void asm sideeffect "nop", "r"(i32 1)
  call void @work(i64 1)
  ret void
}
define internal i32 @abs(i32 %n) noinline {
  ret i32 %n
}
define void @library(double %d, float %f, x86_fp80 %l) {
  call double @sqrt(double %d)
  call float @sinf(float %f)
  call x86_fp80 @powl(x86_fp80 %l, x86_fp80 %l)
  call i64 @labs(i64 1)
  call float @ceilf(float %f)
  call i32 @abs(i32 1)
  ret void
}
define void @fortified(ptr %p, i64 %length) {
  call ptr @__memcpy_chk(ptr %p, ptr %p, i64 %length, i64 8)
  ret void
}
define void @reads_between(ptr %p, ptr %target, i32 %n) {
  load i32, ptr %p
  call i32 @peek(ptr %p)
  call i32 @old_peek(ptr %p)
  call void @work(i32 1, i32 2) #0
  call void %target() memory(none)
  call i32 @llvm.ctpop.i32(i32 %n)
  call void @llvm.sideeffect()
  load i32, ptr %p
  ret void
}
define void @writes_between(ptr %p) {
  load i32, ptr %p
  load i32, ptr %p
  call void @poke(ptr %p)
  ret void
}
define void @may_write_between(ptr %p, ptr %target) {
  load i32, ptr %p
  call void %target()
  load i32, ptr %p
  ret void
}
define void @bundle_between(ptr %p) {
  load i32, ptr %p
  call i32 @peek(ptr %p) [ "other"(i32 1), "kcfi"(i32 2) ]
  load i32, ptr %p
  ret void
}
define void @fills(ptr %p, ptr %q) {
  load i32, ptr %q
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  load i32, ptr %q
  store i32 1, ptr %p
  ret void
}
define void @intrinsics(ptr %p, i64 %n) {
  store i32 1, ptr %p
  %same = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  store i32 2, ptr %same
  call i64 @llvm.expect.i64(i64 %n, i64 0)
  call ptr @llvm.load.relative.i64(ptr null, i64 %n)
  call void @llvm.x86.sse2.pause()
  ret void
}
define void @prefetches(ptr %p) {
  store i32 1, ptr %p
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 0, i32 1)
  ret void
}
define i32 @assumes(ptr %p, i32 %n) {
  %shared = mul i32 %n, 3
  %loaded = load i32, ptr %p
  %kept = load volatile i32, ptr %p
  %sum = add i32 %shared, %loaded
  %holds = icmp ult i32 %sum, %kept
  call void @llvm.assume(i1 %holds)
  ret i32 %shared
}
define void @if_constant(i32 %n) {
  %known = call i1 @llvm.is.constant.i32(i32 %n)
  br i1 %known, label %end, label %slow
slow:
  call void @work(i32 %n, i32 1)
  br label %end
end:
  ret void
}
@buffer = global [20 x i8] zeroinitializer
define void @object_sizes(ptr %p, i64 %n) {
  %most = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  %least = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true, i1 true, i1 false)
  %rest = call i64 @llvm.objectsize.i64.p0(ptr getelementptr (i8, ptr @buffer, i64 19), i1 false, i1 true, i1 false)
  %late = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 true)
  and i64 %n, %most
  add i64 %n, %least
  mul i64 %n, %rest
  ret void
}

define void @main(ptr %p, i32 %n, i64 %wide, double %d, float %f, x86_fp80 %l) {
  %slot = alloca i64
  call void @ordinary(i32 %n) ; cost 45
  call void @unknown_targets(ptr %p) ; cost 0
  call void @library(double %d, float %f, x86_fp80 %l) ; cost 45
  call void @fortified(ptr %p, i64 8) ; cost -35
  call void @fortified(ptr %p, i64 9) ; cost 10
  call void @fortified(ptr %p, i64 %wide) ; cost 10
  call void @reads_between(ptr %p, ptr %p, i32 %n) ; cost 80
  call void @writes_between(ptr %p) ; cost 10
  call void @may_write_between(ptr %p, ptr %p) ; cost -25
  call void @bundle_between(ptr %p) ; cost 10
  call void @fills(ptr %slot, ptr %p) ; cost -25
  call void @intrinsics(ptr %slot, i64 %wide) ; cost -10
  call void @prefetches(ptr %slot) ; cost -25
  call i32 @assumes(ptr %p, i32 %n) ; cost -30
  call void @if_constant(i32 %n) ; cost 5
  call void @if_constant(i32 4) ; cost -35
  call void @object_sizes(ptr %p, i64 %wide) ; cost -35
  ret void
}

attributes #0 = { memory(none) }
