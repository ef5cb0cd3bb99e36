; An address with a variable index is free if an x86-64 access can compute it. This also pins the
; sizes of types.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

%Pair = type { i8, %Short }
%Short = type { half }
@here = dso_local global i8 0
@private = private global i8 0
@hidden = external hidden global i8
@elsewhere = external global i8

define void @scales(ptr %p, i64 %i) {
  getelementptr i8, ptr %p, i64 %i
  getelementptr i16, ptr %p, i64 %i
  getelementptr i24, ptr %p, i64 %i
  getelementptr ptr, ptr %p, i64 %i
  getelementptr {}, ptr %p, i64 %i
  getelementptr <{ i8, i16, i8 }>, ptr %p, i64 %i
  getelementptr { i8, i16 }, ptr %p, i64 %i
  getelementptr { i32, i8 }, ptr %p, i64 %i
  getelementptr <3 x i16>, ptr %p, i64 %i
  getelementptr [2 x %Pair], ptr %p, i64 %i
  getelementptr i48, ptr %p, i64 %i
  getelementptr ptr addrspace(270), ptr %p, i64 %i
  ret void
}
define void @no_scales(ptr %p, i64 %i) {
  getelementptr [3 x i8], ptr %p, i64 %i
  getelementptr { i8, i16, i8 }, ptr %p, i64 %i
  getelementptr { i32, i64 }, ptr %p, i64 %i
  getelementptr x86_fp80, ptr %p, i64 %i
  getelementptr i128, ptr %p, i64 %i
  getelementptr i256, ptr %p, i64 %i
  getelementptr <3 x float>, ptr %p, i64 %i
  getelementptr [4 x i8], ptr %p, i64 %i, i64 %i
  ret void
}
define void @near(ptr %p, i64 %i) {
  getelementptr { [2147483647 x i8], [4 x i8] }, ptr %p, i64 0, i32 1, i64 %i
  getelementptr [2147483648 x i8], ptr %p, i64 -1, i64 %i
  ret void
}
define void @far(ptr %p, i64 %i) {
  getelementptr { [2147483646 x i8], [4 x i32] }, ptr %p, i64 0, i32 1, i64 %i
  getelementptr [2147483649 x i8], ptr %p, i64 -1, i64 %i
  ret void
}
define void @globals(ptr %p, i64 %i) {
  getelementptr i32, ptr @here, i64 %i
  getelementptr [3 x i8], ptr @here, i64 %i
  getelementptr [5 x i8], ptr @private, i64 %i
  getelementptr [9 x i8], ptr @hidden, i64 %i
  getelementptr [16777215 x i8], ptr @here, i64 1, i64 %i
  getelementptr i32, ptr getelementptr (i8, ptr @elsewhere, i64 4), i64 %i
  ret void
}
define void @no_globals(ptr %p, i64 %i) {
  getelementptr i8, ptr @elsewhere, i64 %i
  getelementptr [6 x i8], ptr @here, i64 %i
  getelementptr [16777216 x i8], ptr @here, i64 1, i64 %i
  getelementptr [3 x i8], ptr null, i64 %i
  ret void
}

define void @main(ptr %p, i64 %i) {
  call void @scales(ptr %p, i64 %i) ; cost -40
  call void @no_scales(ptr %p, i64 %i) ; cost 0
  call void @near(ptr %p, i64 %i) ; cost -40
  call void @far(ptr %p, i64 %i) ; cost -30
  call void @globals(ptr %p, i64 %i) ; cost -40
  call void @no_globals(ptr %p, i64 %i) ; cost -20
  ret void
}
