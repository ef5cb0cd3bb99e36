; The cost starts below zero by what the call takes, and far below for the last call of a local
; function.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

%Words3 = type { i64, i64, i8 }
@table = constant [1 x { i32, ptr }] [{ i32, ptr } { i32 1, ptr @in_table }]
declare void @take(ptr)
declare i32 @unwind(...)

define void @empty() {
  ret void
}
define void @three(i32 %a, i64 %b, ptr %c) {
  ret void
}
define void @variadic(i32 %a, ...) {
  ret void
}
define void @by_value(ptr byval(%Words3) %copy) {
  ret void
}
define void @by_large_value(ptr byval([100 x i64]) %copy) {
  ret void
}
define coldcc void @rarely() {
  ret void
}
define internal void @once() {
  ret void
}
define private void @twice() {
  ret void
}
define internal void @in_table() {
  ret void
}
define internal void @passed_on() {
  ret void
}
define internal void @before_unreachable() {
  ret void
}
define internal void @invoked() {
  ret void
}
define internal void @copied() {
  ret void
}
define void @calls_copied() {
  call void @copied()
  ret void
}

define void @main(ptr %p) personality ptr @unwind {
  call void @empty() ; cost -30
  call void @three(i32 1, i64 2, ptr %p) ; cost -45
  call void (i32, ...) @variadic(i32 1, i32 2, i32 3) ; cost -45
  call void @by_value(ptr %p) ; cost -60
  call void @by_large_value(ptr byval([100 x i64]) %p) ; cost -110
  call coldcc void @rarely() ; cost 1970
  call void @once() ; cost -15030
  call void @twice() ; cost -30
  call void @twice() ; cost -15030
  call void @in_table() ; cost -30
  call void @passed_on() ; cost -30
  call void @take(ptr @passed_on)
  call void @calls_copied() ; cost 0
  invoke void @invoked() to label %end unwind label %pad ; cost -30
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
end:
  call void @before_unreachable() ; cost -30
  unreachable
}
