; If LLVM may have kept a call of a local function, then the other one may not be its last.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

define internal void @tuned() "tune-cpu"="znver3" {
  ret void
}
define internal void @popular() "tune-cpu"="znver3" {
  ret void
}

define void @untuned() {
  call void @tuned() ; cost unknown
  call void @popular() ; cost unknown
  ret void
}
define void @main() "tune-cpu"="znver3" {
  call void @tuned() ; cost unknown
  call void @popular() ; cost -30
  call void @popular()
  call void @popular()
  ret void
}
