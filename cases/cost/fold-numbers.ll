; Instructions on constant numbers are computed. Where all is found, only the call itself counts.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

define void @arithmetic() {
  %r1 = add i8 200, 100 ; is i8 44
  %r2 = sub i8 3, 5 ; is i8 -2
  %r3 = mul i128 18446744073709551616, 3 ; is i128 55340232221128654848
  %r4 = udiv i8 200, 3 ; is i8 66
  %r5 = urem i8 200, 3 ; is i8 2
  %r6 = sdiv i8 -128, 3 ; is i8 -42
  %r7 = srem i8 -7, 2 ; is i8 -1
  %r8 = sdiv i8 127, -1 ; is i8 -127
  %r9 = udiv i8 -128, -1 ; is i8 0
  %r10 = shl i8 3, 7 ; is i8 -128
  %r11 = lshr i8 -128, 7 ; is i8 1
  %r12 = ashr i8 -128, 6 ; is i8 -2
  %r13 = and i8 12, u0xA ; is i8 8
  %r14 = or i8 12, 10 ; is i8 14
  %r15 = xor i8 12, 10 ; is i8 6
  %r17 = and i8 undef, 7 ; is i8 0
  %r18 = or i8 3, undef ; is i8 -1
  %r19 = udiv i8 undef, 3 ; is i8 0
  ret void
}
define void @comparisons() {
  %r1 = icmp ult i8 1, -1 ; is i1 true
  %r2 = icmp slt i8 1, -1 ; is i1 false
  %r3 = icmp sle i8 -1, -1 ; is i1 true
  %r4 = icmp sle i8 -2, -1 ; is i1 true
  %r5 = icmp sge i8 1, -1 ; is i1 true
  %r6 = icmp sge i8 1, 1 ; is i1 true
  %r7 = icmp sgt i8 127, -128 ; is i1 true
  %r8 = icmp ugt i8 2, 2 ; is i1 false
  %r9 = icmp uge i8 2, 2 ; is i1 true
  %r10 = icmp ule i8 2, 2 ; is i1 true
  %r11 = icmp ne i8 2, 3 ; is i1 true
  %r12 = fcmp olt double 1.5, 2.5 ; is i1 true
  %r13 = fcmp ole double 1.5, 1.5 ; is i1 true
  %r14 = fcmp oge double 2.5, 1.5 ; is i1 true
  %r15 = fcmp ogt double 0x7FF8000000000000, 1.0 ; is i1 false
  %r16 = fcmp ugt double 0x7FF8000000000000, 1.0 ; is i1 true
  %r17 = fcmp ult double 1.0, 2.0 ; is i1 true
  %r18 = fcmp ueq double 0.0, -0.0 ; is i1 true
  %r19 = fcmp une double 1.0, 2.0 ; is i1 true
  %r20 = fcmp true double 1.0, 2.0 ; is i1 true
  ret void
}
define void @reals() {
  %r1 = fadd float 1.5, 0.25 ; is float 1.75
  %r2 = fsub double 1.5, 2.0 ; is double -0.5
  %r3 = fmul double 1.5, 3.0 ; is double 4.5
  %r4 = fdiv float 1.0, 3.0 ; is float 0x3FD5555560000000
  %r5 = frem double 7.0, 4.0 ; is double 3.0
  %r6 = fneg double 2.0 ; is double -2.0
  %r7 = call double @llvm.fabs.f64(double -2.5) ; is double 2.5
  %r8 = call double @llvm.floor.f64(double -2.5) ; is double -3.0
  ret void
}
define void @casts() {
  %r1 = trunc i32 511 to i8 ; is i8 -1
  %r2 = zext i8 -1 to i32 ; is i32 255
  %r3 = sext i8 -1 to i32 ; is i32 -1
  %r4 = zext i8 undef to i32 ; is i32 0
  %r5 = sext i8 undef to i32 ; is i32 0
  %r6 = sitofp i8 -3 to float ; is float -3.0
  %r7 = uitofp i8 -3 to double ; is double 253.0
  %r8 = fptosi double -128.9 to i8 ; is i8 -128
  %r9 = fptosi double 127.9 to i8 ; is i8 127
  %r10 = fptoui double 255.0 to i8 ; is i8 -1
  %r11 = fptoui double 0.5 to i8 ; is i8 0
  %r12 = fptrunc double 0.1 to float ; is float 0x3FB99999A0000000
  %r13 = bitcast float 1.0 to i32 ; is i32 1065353216
  %r14 = bitcast double 2.0 to i64 ; is i64 4611686018427387904
  %r15 = bitcast i32 1065353216 to float ; is float 1.0
  %r16 = bitcast i64 4611686018427387904 to double ; is double 2.0
  %r17 = bitcast i8 5 to i8 ; is i8 5
  %r18 = bitcast <2 x i32> zeroinitializer to i64 ; is i64 0
  ret void
}
define void @aggregates() {
  %pair = insertvalue { i8, [2 x i8] } { i8 1, [2 x i8] c"ab" }, i8 7, 1, 1
  %r1 = extractvalue { i8, [2 x i8] } %pair, 0 ; is i8 1
  %r2 = extractvalue { i8, [2 x i8] } %pair, 1, 0 ; is i8 97
  %r3 = extractvalue { i8, [2 x i8] } %pair, 1, 1 ; is i8 7
  %half = insertvalue [2 x i8] undef, i8 3, 0
  %r4 = extractvalue [2 x i8] %half, 0 ; is i8 3
  %zeros = insertvalue <{ i8, ptr }> <{ i8 4, ptr null }>, i8 0, 0
  %r5 = extractvalue <{ i8, ptr }> %zeros, 1 ; is ptr null
  ret void
}
define void @intrinsics() {
  %r1 = call i8 @llvm.smin.i8(i8 -1, i8 2) ; is i8 -1
  %r2 = call i8 @llvm.smax.i8(i8 -1, i8 2) ; is i8 2
  %r3 = call i8 @llvm.umin.i8(i8 -1, i8 2) ; is i8 2
  %r4 = call i8 @llvm.umax.i8(i8 -1, i8 2) ; is i8 -1
  %r5 = call i8 @llvm.abs.i8(i8 -5, i1 false) ; is i8 5
  %r6 = call i8 @llvm.abs.i8(i8 5, i1 false) ; is i8 5
  %r7 = call i8 @llvm.ctlz.i8(i8 20, i1 true) ; is i8 3
  %r8 = call i8 @llvm.cttz.i8(i8 20, i1 true) ; is i8 2
  %r9 = call i8 @llvm.cttz.i8(i8 0, i1 false) ; is i8 8
  %r10 = call i64 @llvm.ctpop.i64(i64 22) ; is i64 3
  %r11 = call i32 @llvm.bswap.i32(i32 u0x01020304) ; is i32 u0x04030201
  %unsigned = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 200, i8 100)
  %r12 = extractvalue { i8, i1 } %unsigned, 0 ; is i8 44
  %r13 = extractvalue { i8, i1 } %unsigned, 1 ; is i1 true
  %signed = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 -8, i8 16)
  %r14 = extractvalue { i8, i1 } %signed, 1 ; is i1 false
  call double @llvm.sin.f64(double 1.0)
  ret void
}
define void @undefined(i8 %x) {
  %r1 = udiv i8 1, 0  sub i8 %r1, %x
  %r2 = sdiv i8 -128, -1  sub i8 %r2, %x
  %r3 = srem i8 -128, -1  sub i8 %r3, %x
  %r4 = shl i8 1, 8  sub i8 %r4, %x
  %r5 = lshr i8 1, undef  sub i8 %r5, %x
  %r6 = urem i8 1, undef  sub i8 %r6, %x
  %r7 = and i8 1, poison  sub i8 %r7, %x
  %r8 = add i8 1, undef  sub i8 %r8, %x
  %r9 = xor i8 undef, 1  sub i8 %r9, %x
  %r10 = fptosi double 128.0 to i8  sub i8 %r10, %x
  %r11 = fptosi double -129.0 to i8  sub i8 %r11, %x
  %r12 = fptoui double -1.0 to i8  sub i8 %r12, %x
  %r13 = zext i1 poison to i8  sub i8 %r13, %x
  %r14 = trunc i32 undef to i8  sub i8 %r14, %x
  %r15 = call i8 @llvm.cttz.i8(i8 0, i1 true)  sub i8 %r15, %x
  ret void
}
define void @uncomputed(double %d) {
  %wide = add i256 3, 5
  xor i256 %wide, 1
  %long = fadd x86_fp80 0xK3FFF8000000000000000, 0xK3FFF8000000000000000
  fneg x86_fp80 %long
  add <2 x i8> <i8 1, i8 2>, splat (i8 3)
  fadd double %d, undef
  icmp ult i8 poison, 1
  icmp eq i8 1, undef
  getelementptr i8, ptr poison, i64 1
  ret void
}

define void @main(i8 %x, double %d) {
  call void @undefined(i8 %x) ; cost -35
  call void @uncomputed(double %d) ; cost -35
  call void @arithmetic() ; cost -30
  call void @comparisons() ; cost -30
  call void @reals() ; cost -30
  call void @casts() ; cost -30
  call void @aggregates() ; cost -30
  call void @intrinsics() ; cost -30
  ret void
}
