; Code that is inlined in place of an invoke unwinds to its landing pad, which is dead if none of
; that code may throw.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

declare i32 @unwind(...)
declare i32 @other_unwind(...)
declare void @work(i32)
declare void @safe() nounwind

define i32 @cannot_throw() {
  call void @safe()
  call void @work(i32 1) nounwind
  call void @llvm.trap()
  ret i32 1
}
define void @may_throw() {
  call void @work(i32 1)
  call void @work(i32 2)
  ret void
}
define void @promises_not_to_throw() {
  call void @may_throw() nounwind ; cost 40
  ret void
}
define void @cleans_up(i1 %twice) personality ptr @unwind {
  invoke void @work(i32 1) to label %end unwind label %pad
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  br i1 %twice, label %again, label %leave
again:
  call void @safe()
  resume { ptr, i32 } %thrown
leave:
  resume { ptr, i32 } %thrown
end:
  ret void
}
define void @gains_personality() {
  call void @cleans_up(i1 false) ; cost 10
  ret void
}

define void @tries_safe(i1 %flag, i32 %n, ptr %p) personality ptr @unwind {
entry:
  br i1 %flag, label %other, label %try
other:
  invoke void @work(i32 0) to label %end unwind label %pad
try:
  %result = invoke i32 @cannot_throw() to label %end unwind label %pad ; cost 40
pad:
  %stage = phi i32 [ 7, %other ], [ 1, %try ]
  %thrown = landingpad { ptr, i32 } catch ptr null filter [1 x ptr] [ptr null]
  mul i32 %n, %stage
  call void @work(i32 %stage)
  resume { ptr, i32 } %thrown
end:
  %factor = phi i32 [ 7, %other ], [ %result, %try ]
  mul i32 %n, %factor
  ret void
}
define void @tries_throwing(i1 %flag, i32 %n, ptr %p) personality ptr @unwind {
entry:
  br i1 %flag, label %other, label %try
other:
  invoke void @work(i32 0) to label %end unwind label %pad
try:
  invoke void @may_throw() to label %end unwind label %pad ; cost 40
pad:
  %stage = phi i32 [ 7, %other ], [ 1, %try ]
  %thrown = landingpad { ptr, i32 } catch ptr null filter [1 x ptr] [ptr null]
  mul i32 %n, %stage
  call void @work(i32 %stage)
  resume { ptr, i32 } %thrown
end:
  %factor = phi i32 [ 7, %other ], [ 1, %try ]
  mul i32 %n, %factor
  ret void
}
define void @tries_promised(i1 %flag, i32 %n, ptr %p) personality ptr @unwind {
entry:
  br i1 %flag, label %other, label %try
other:
  invoke void @work(i32 0) to label %end unwind label %pad
try:
  invoke void @promises_not_to_throw() to label %end unwind label %pad ; cost 40
pad:
  %stage = phi i32 [ 7, %other ], [ 1, %try ]
  %thrown = landingpad { ptr, i32 } catch ptr null filter [1 x ptr] [ptr null]
  mul i32 %n, %stage
  call void @work(i32 %stage)
  resume { ptr, i32 } %thrown
end:
  %factor = phi i32 [ 7, %other ], [ 1, %try ]
  mul i32 %n, %factor
  ret void
}
define void @tries_cleanup(i1 %flag, i32 %n, ptr %p) personality ptr @unwind {
entry:
  br i1 %flag, label %other, label %try
other:
  invoke void @work(i32 0) to label %end unwind label %pad
try:
  invoke void @cleans_up(i1 %flag) to label %end unwind label %pad ; cost 50
pad:
  %stage = phi i32 [ 7, %other ], [ 1, %try ]
  %thrown = landingpad { ptr, i32 } catch ptr null filter [1 x ptr] [ptr null]
  mul i32 %n, %stage
  call void @work(i32 %stage)
  resume { ptr, i32 } %thrown
end:
  %factor = phi i32 [ 7, %other ], [ 1, %try ]
  mul i32 %n, %factor
  ret void
}
define void @other_language(i1 %flag, i32 %n, ptr %p) personality ptr @other_unwind {
  call void @gains_personality() ; stays
  ret void
}

define void @main(i1 %flag, i32 %n, ptr %p) {
  call void @tries_safe(i1 false, i32 %n, ptr %p) ; cost 25
  call void @tries_throwing(i1 false, i32 %n, ptr %p) ; cost 70
  call void @tries_promised(i1 false, i32 %n, ptr %p) ; cost 25
  call void @tries_cleanup(i1 false, i32 %n, ptr %p) ; cost 35
  call void @tries_cleanup(i1 %flag, i32 %n, ptr %p) ; cost 125
  ret void
}
