; The instructions that forbid inlining, unless the arguments leave them dead.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

@resume_at = global ptr blockaddress(@has_label, %again)
declare i32 @setjmp(ptr) returns_twice
declare void @barrier() noduplicate
declare void @take(ptr)

define void @starts_list(i1 %wanted, ptr %list, ...) {
  br i1 %wanted, label %start, label %end
start:
  call void @llvm.va_start.p0(ptr %list)
  br label %end
end:
  ret void
}
define void @jumps(ptr %address) {
  indirectbr ptr %address, [label %one, label %two]
one:
  ret void
two:
  ret void
}
define void @has_label() {
  br label %again
again:
  ret void
}
define void @sets_jump() {
  call i32 @setjmp(ptr null)
  ret void
}
define void @admits_jump() returns_twice {
  call i32 @setjmp(ptr null)
  ret void
}
define void @array(i64 %count) {
  %words = alloca i32, i64 %count
  call void @take(ptr %words)
  ret void
}
define void @late_alloca() {
  br label %later
later:
  alloca i32
  ret void
}
define void @argument_memory() {
  alloca inalloca i32
  ret void
}
define void @synchronizes() {
  call void @barrier()
  ret void
}
define internal void @synchronizes_once() {
  call void @barrier()
  ret void
}
define void @recurses() {
  call void @recurses()
  ret void
}
define void @forced_recursion() alwaysinline {
  call void @forced_recursion()
  ret void
}
define void @forced_jump() alwaysinline {
  call i32 @setjmp(ptr null)
  ret void
}
define void @frame_1024() {
  alloca { i8, i64 }, i32 63
  alloca <{ i8, i64, [7 x i8] }>
  ret void
}
define void @frame_1025() {
  alloca [1024 x i8]
  alloca i1
  ret void
}

define void @main(i1 %flag, ptr %p, i64 %count) {
  call void (i1, ptr, ...) @starts_list(i1 %flag, ptr %p) ; stays
  call void (i1, ptr, ...) @starts_list(i1 false, ptr %p) ; cost -40
  call void @jumps(ptr %p) ; stays
  call void @has_label() ; stays
  call void @sets_jump() ; stays
  call void @admits_jump() ; cost 5
  call void @array(i64 %count) ; stays
  call void @array(i64 16384) ; cost 5
  call void @array(i64 16385) ; stays
  call void @late_alloca() ; stays
  call void @argument_memory() ; stays
  call void @synchronizes() ; stays
  call void @synchronizes_once() ; cost -15000
  call void @recurses() ; stays
  call void @forced_recursion() ; stays
  call void @forced_jump() ; stays
  call void @frame_1025() ; cost -20
  call void @take(ptr @resume_at)
  ret void
}
define void @recursive_caller() {
  call void @frame_1024() ; cost -20
  call void @frame_1025() ; stays
  call void @recursive_caller()
  ret void
}
