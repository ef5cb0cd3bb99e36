; The casts that x86-64 gets for nothing, and the arithmetic that it needs its runtime library for.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

define void @free(ptr %p, i32 %n, double %d) {
  %wide = zext i32 %n to i64
  %odd = trunc i64 %wide to i17
  zext i17 %odd to i33
  inttoptr i32 %n to ptr
  ptrtoint ptr %p to i64
  bitcast double %d to i64
  addrspacecast ptr %p to ptr addrspace(1)
  freeze i32 %n
  ret void
}
define void @paid(ptr %p, i32 %n, double %d) {
  %short = trunc i32 %n to i16
  zext i16 %short to i64
  %wide = sext i32 %n to i64
  %odd = trunc i64 %wide to i33
  zext i33 %odd to i64
  %narrow = trunc i32 %n to i24
  zext i24 %narrow to i32
  inttoptr i24 %narrow to ptr
  ptrtoint ptr %p to i32
  ptrtoint ptr %p to i128
  %far = addrspacecast ptr %p to ptr addrspace(256)
  addrspacecast ptr addrspace(256) %far to ptr
  ret void
}
define void @of_loads(ptr %p, i32 %n, double %d) {
  %byte = load i8, ptr %p
  zext i8 %byte to i16
  sext i8 %byte to i64
  %bit = load i1, ptr %p
  zext i1 %bit to i32
  %word = load i32, ptr %p
  sext i32 %word to i64
  ret void
}
define void @of_odd_loads(ptr %p, i32 %n, double %d) {
  %byte = load i8, ptr %p
  zext i8 %byte to i128
  sext i8 %byte to i24
  %bit = load i1, ptr %p
  sext i1 %bit to i32
  %odd = load i12, ptr %p
  zext i12 %odd to i32
  ret void
}
define void @floats(ptr %p, i32 %n, double %d) {
  fptrunc double %d to float
  fpext double %d to x86_fp80
  sitofp i32 %n to double
  fptoui double %d to i8
  fneg double %d
  fcmp olt double %d, %d
  frem double %d, %d
  ret void
}
define void @library(ptr %p, i32 %n, double %d) {
  %quad = fpext double %d to fp128
  fadd fp128 %quad, %quad
  fneg fp128 %quad
  fptosi double %d to i128
  fptrunc double %d to bfloat
  sitofp i32 %n to fp128
  ret void
}
define void @soft(ptr %p, i32 %n, double %d) "use-soft-float"="true" {
  fadd double %d, %d
  ret void
}

define void @main(ptr %p, i32 %n, double %d) "use-soft-float"="true" {
  call void @free(ptr %p, i32 %n, double %d) ; cost -45
  call void @paid(ptr %p, i32 %n, double %d) ; cost 0
  call void @of_loads(ptr %p, i32 %n, double %d) ; cost -40
  call void @of_odd_loads(ptr %p, i32 %n, double %d) ; cost -20
  call void @floats(ptr %p, i32 %n, double %d) ; cost -10
  call void @library(ptr %p, i32 %n, double %d) ; cost 110
  call void @soft(ptr %p, i32 %n, double %d) ; cost -15
  ret void
}
