; A module that names no target has the simple rules of LLVM itself, with the native integers of its
; data layout.
; RUN: %check-costs

target datalayout = "e-p:32:32-n16:32:64"

@bytes = dso_local global i8 0

define void @free(ptr %p, i32 %n) {
  trunc i32 %n to i16
  inttoptr i32 %n to ptr
  ptrtoint ptr %p to i32
  getelementptr i8, ptr %p, i32 %n
  ret void
}
define void @paid(ptr %p, i32 %n) {
  trunc i32 %n to i8
  %wide = zext i32 %n to i64
  inttoptr i64 %wide to ptr
  ptrtoint ptr %p to i16
  %quad = sitofp i32 %n to fp128
  %lanes = insertelement <2 x fp128> poison, fp128 %quad, i32 0
  ret void
}
define void @addresses(ptr %p, i32 %n) {
  getelementptr i16, ptr %p, i32 %n
  getelementptr [2 x i8], ptr %p, i32 1, i32 %n
  getelementptr i8, ptr @bytes, i32 %n
  ret void
}
define void @cases(ptr %p, i32 %n) {
  switch i32 %n, label %b [ i32 1, label %a  i32 2, label %a  i32 3, label %a  i32 4, label %a ]
  a: unreachable
  b:
  ret void
}
define void @other_processor(ptr %p, i32 %n) "target-cpu"="fast" {
  trunc i32 %n to i8
  ret void
}
define void @other_features(ptr %p, i32 %n) "target-features"="-slow" {
  trunc i32 %n to i8
  ret void
}

define void @main(ptr %p, i32 %n) {
  call void @free(ptr %p, i32 %n) ; cost -40
  call void @paid(ptr %p, i32 %n) ; cost -10
  call void @addresses(ptr %p, i32 %n) ; cost -25
  call void @cases(ptr %p, i32 %n) ; cost 15
  call void @other_processor(ptr %p, i32 %n) ; stays
  call void @other_features(ptr %p, i32 %n) ; stays
  ret void
}
