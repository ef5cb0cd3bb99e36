; An indirect call gains a test for its sampled target and a direct call, if the target can take its
; arguments.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

declare i32 @unwind(...)
declare void @work()

define i32 @one(i32 %n) {
  ret i32 1
}
define ptr @of_pointer(ptr %p, i32 %bits) {
  ret ptr %p
}
define void @throws() {
  call void @work()
  ret void
}
define i32 @variadic(i32 %n, ...) {
  ret i32 1
}
define void @by_value(ptr byval(i32) %p) {
  ret void
}
define internal void @local() {
  ret void
}
define void @refuses() noinline {
  ret void
}
define void @unprofiled() { ; no profile
  ret void
}

define void @calls(i32 %n, ptr %target) {
  %result = call i32 %target(i32 %n) ; to @one, cost -35
  mul i32 %n, %result
  ret void
}
define void @converts(i64 %address, float %real, ptr %target) {
  call i64 %target(i64 %address, float %real) ; to @of_pointer, cost -40
  ret void
}
define void @converts_result(i32 %n, ptr %target) {
  %real = call float %target(i32 %n) ; to @one, cost -35
  %bits = bitcast float %real to i32
  mul i32 %n, %bits
  ret void
}
define void @invokes(i32 %n, ptr %target) personality ptr @unwind {
entry:
  invoke void %target() to label %end unwind label %pad ; to @throws, cost 0
pad:
  %stage = phi i32 [ 1, %entry ]
  %thrown = landingpad { ptr, i32 } cleanup
  mul i32 %n, %stage
  resume { ptr, i32 } %thrown
end:
  ret void
}
define void @only_promotes(ptr %target) {
  call void %target() ; to @refuses, stays
  ret void
}
define void @tries(ptr %target, double %real) {
  call i32 %target(i32 1, i32 2) ; to @variadic, cost -40
  call i32 %target(i32 1) ; to @variadic, cost -35
  call void %target() ; to @local, cost -30
  call i32 %target() ; to @variadic, stays
  call i32 %target(i32 1, i32 2) ; to @one, stays
  call i32 %target(i64 1) ; to @one, stays
  call i64 %target(i32 1) ; to @one, stays
  call ptr %target(double %real, i32 1) ; to @of_pointer, stays
  call double %target(ptr null, i32 1) ; to @of_pointer, stays
  call void %target(ptr null) ; to @by_value, stays
  call void %target() ; to @unprofiled, stays
  call void %target() ; to @work, stays
  call i32 @one(i64 1) ; stays
  ret void
}

define void @main(i32 %n, ptr %p, i64 %address, float %real) {
  call void @calls(i32 %n, ptr %p) ; cost -15
  call void @calls(i32 %n, ptr @one) ; cost -40
  call void @only_promotes(ptr %p) ; cost 10
  call void @converts(i64 %address, float %real, ptr %p) ; cost -20
  call void @converts_result(i32 %n, ptr @one) ; cost -40
  call void @invokes(i32 %n, ptr %p) ; cost 15
  call void @invokes(i32 %n, ptr @throws) ; cost 0
  ret void
}
