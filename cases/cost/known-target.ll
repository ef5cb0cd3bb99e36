; An indirect call whose target is an argument earns the room that inlining that target would leave
; under its threshold.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

declare void @work()
declare void @declared(i32)

define void @straight(i32 %n) {
  call void @work()
  ret void
}
define void @hinted(i32 %n) inlinehint {
  ret void
}
define void @branching(i32 %n) {
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %yes, label %no
yes:
  br label %no
no:
  ret void
}
define void @costly(i32 %n) {
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  call void @work()
  ret void
}
define void @half_vectors(i32 %n) {
  insertelement <2 x i32> poison, i32 %n, i32 1
  ret void
}
define void @mostly_vectors(i32 %n) {
  %lanes = insertelement <2 x i32> poison, i32 %n, i32 1
  extractelement <2 x i32> %lanes, i32 1
  ret void
}
define void @forbidden(i32 %n) {
  alloca i8, i32 %n
  ret void
}
define void @other_type(i64 %n) {
  ret void
}
define void @calls_argument(ptr %target) {
  call void %target()
  ret void
}

define void @apply(ptr %target, i32 %n) {
  call void %target(i32 %n)
  ret void
}
define void @apply_small(ptr %target, i32 %n) optsize {
  call void %target(i32 %n)
  ret void
}
define void @apply_smallest(ptr %target, i32 %n) minsize {
  call void %target(i32 %n)
  ret void
}
define void @apply_last(ptr %target, i32 %n) {
  call void %target(i32 %n)
  unreachable
}
define void @apply_to_work(ptr %target) {
  call void %target(ptr @work)
  ret void
}

define void @main(i32 %n) {
  call void @apply(ptr @straight, i32 %n) ; cost -185
  call void @apply(ptr @hinted, i32 %n) ; cost -552
  call void @apply(ptr @branching, i32 %n) ; cost -155
  call void @apply(ptr @costly, i32 %n) ; cost -30
  call void @apply(ptr @half_vectors, i32 %n) ; cost -285
  call void @apply(ptr @mostly_vectors, i32 %n) ; cost -355
  call void @apply(ptr @forbidden, i32 %n) ; cost -30
  call void @apply(ptr @declared, i32 %n) ; cost -365
  call void @apply(ptr @other_type, i32 %n) ; cost -30
  call void @apply(ptr getelementptr (i8, ptr @straight, i64 1), i32 %n) ; cost -30
  call void @apply_small(ptr @straight, i32 %n) ; cost -110
  call void @apply_smallest(ptr @straight, i32 %n) ; cost -40
  call void @apply_to_work(ptr @calls_argument) ; cost -180
  call void @apply_last(ptr @straight, i32 %n) ; cost -35
  ret void
}
