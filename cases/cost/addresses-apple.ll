; Code for macOS is position-independent, so a global takes no scale or displacement.
; RUN: %check-costs

target triple = "x86_64-apple-macosx13.0.0"

@here = dso_local global i8 0

define void @bytes(i64 %i) {
  getelementptr i8, ptr @here, i64 %i
  ret void
}
define void @words(i64 %i) {
  getelementptr i16, ptr @here, i64 %i
  ret void
}
define void @displaced(i64 %i) {
  getelementptr [4 x i8], ptr @here, i64 1, i64 %i
  ret void
}

define void @main(i64 %i) {
  call void @bytes(i64 %i) ; cost -35
  call void @words(i64 %i) ; cost -30
  call void @displaced(i64 %i) ; cost -30
  ret void
}
