; The values of intrinsics, and of short numbers in the other floating-point types.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

define void @integers(half %h, x86_fp80 %l) {
  %r1 = call i8 @llvm.bitreverse.i8(i8 3) ; is i8 192
  %r2 = call i8 @llvm.fshl.i8(i8 1, i8 128, i8 9) ; is i8 3
  %r3 = call i8 @llvm.fshr.i8(i8 1, i8 128, i8 3) ; is i8 48
  %r4 = call i8 @llvm.fshr.i8(i8 1, i8 128, i8 8) ; is i8 128
  %r5 = call i8 @llvm.uadd.sat.i8(i8 200, i8 100) ; is i8 255
  %r6 = call i8 @llvm.usub.sat.i8(i8 3, i8 4) ; is i8 0
  %r7 = call i8 @llvm.sadd.sat.i8(i8 100, i8 100) ; is i8 127
  %r8 = call i8 @llvm.ssub.sat.i8(i8 -100, i8 100) ; is i8 -128
  %r9 = call i8 @llvm.abs.i8(i8 -127, i1 true) ; is i8 127
  %r10 = call i8 @llvm.abs.i8(i8 -128, i1 false) ; is i8 -128
  ret void
}
define void @integers_inlined(half %h, x86_fp80 %l) {
  call void @integers(half %h, x86_fp80 %l) ; cost -40
  ret void
}

define void @reals(half %h, x86_fp80 %l) {
  %r1 = call double @llvm.sqrt.f64(double 9.0) ; is double 3.0
  %r2 = call double @llvm.pow.f64(double 2.0, double 5.0) ; is double 32.0
  %r3 = call double @llvm.log.f64(double 1.0) ; is double 0.0
  %r4 = call float @llvm.sin.f32(float 0.0) ; is float 0.0
  %r5 = call double @llvm.exp2.f64(double 3.0) ; is double 8.0
  %r6 = call double @llvm.atan.f64(double 0.0) ; is double 0.0
  %r7 = call double @llvm.sinh.f64(double 0.0) ; is double 0.0
  %r8 = call double @llvm.cosh.f64(double 0.0) ; is double 1.0
  %r9 = call float @llvm.fmuladd.f32(float 2.0, float 3.0, float 4.0) ; is float 10.0
  %r10 = call double @llvm.fma.f64(double 0x3FF0000000400000, double 3.0, double -3.0) ; is double 0x3E28000000000000
  %r11 = call double @llvm.rint.f64(double 2.5) ; is double 2.0
  %r12 = call double @llvm.copysign.f64(double 2.0, double -1.0) ; is double -2.0
  %r13 = call double @llvm.minnum.f64(double 2.0, double 1.0) ; is double 1.0
  %r14 = call double @llvm.maxnum.f64(double 0x7FF8000000000000, double 1.0) ; is double 1.0
  %zero = call double @llvm.minimum.f64(double -0.0, double 0.0)
  %r15 = bitcast double %zero to i64 ; is i64 u0x8000000000000000
  %r16 = call i1 @llvm.is.fpclass.f64(double 0x7FF8000000000000, i32 2) ; is i1 true
  %r17 = call i1 @llvm.is.fpclass.f64(double 0xFFF0000000000000, i32 4) ; is i1 true
  %r18 = call i1 @llvm.is.fpclass.f64(double 0.0, i32 64) ; is i1 true
  %r19 = call i1 @llvm.is.fpclass.f32(float 0x3800000000000000, i32 128) ; is i1 true
  %r20 = call i1 @llvm.is.fpclass.f32(float 0x3810000000000000, i32 256) ; is i1 true
  ret void
}
define void @reals_inlined(half %h, x86_fp80 %l) {
  call void @reals(half %h, x86_fp80 %l) ; cost -40
  ret void
}

define void @other_types(half %h, x86_fp80 %l) {
  %r1 = fpext half 0xHC200 to double ; is double -3.0
  %r2 = fpext bfloat 0xR3FC0 to double ; is double 1.5
  %r3 = fptrunc x86_fp80 0xKC001A000000000000000 to double ; is double -5.0
  %r4 = fptrunc fp128 0xL00000000000000004001400000000000 to double ; is double 5.0
  %r5 = fpext half 0xH7C00 to double ; is double 0x7FF0000000000000
  %r6 = fcmp uno half 0xH7E00, 0.0 ; is i1 true
  %product = fmul half 3.0, 0.5
  %r7 = fpext half %product to double ; is double 1.5
  fmul half %h, 1.0
  fsub x86_fp80 %l, 0xK00000000000000000000
  fmul x86_fp80 %l, 0xK3FFF8000000000000001
  fadd x86_fp80 %l, 0xK00000000000000000001
  ret void
}
define void @other_types_inlined(half %h, x86_fp80 %l) {
  call void @other_types(half %h, x86_fp80 %l) ; cost -30
  ret void
}

define void @undefined(half %h, x86_fp80 %l) {
  %r1 = icmp ult i8 undef, 3 ; is i1 false
  %r2 = icmp sge i8 3, undef ; is i1 true
  %r3 = fcmp ueq double undef, 1.0 ; is i1 true
  %r4 = fcmp oeq double 1.0, undef ; is i1 false
  %r5 = xor i8 undef, undef ; is i8 0
  %r6 = mul i8 undef, 2 ; is i8 0
  %r7 = udiv i8 undef, 2 ; is i8 0
  %r8 = lshr i8 undef, 1 ; is i8 0
  %r9 = sitofp i8 undef to double ; is double 0.0
  %r10 = select i1 undef, i8 1, i8 2 ; is i8 2
  %r11 = sdiv i1 true, true ; is i1 true
  ret void
}
define void @undefined_inlined(half %h, x86_fp80 %l) {
  call void @undefined(half %h, x86_fp80 %l) ; cost -20
  ret void
}

define void @main(half %h, x86_fp80 %l) {
  call void @integers_inlined(half %h, x86_fp80 %l) ; cost -40
  call void @reals_inlined(half %h, x86_fp80 %l) ; cost -40
  call void @other_types_inlined(half %h, x86_fp80 %l) ; cost -30
  call void @undefined_inlined(half %h, x86_fp80 %l) ; cost -40
  ret void
}
