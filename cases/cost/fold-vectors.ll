; Constant vectors are computed lane by lane, and equal ones are the same constant.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

define void @lanes(i1 %c, <2 x float> %v) {
  %sum = add <2 x i8> <i8 1, i8 2>, splat (i8 3)
  %r1 = extractelement <2 x i8> %sum, i32 1 ; is i8 5
  %wide = sext <2 x i8> <i8 1, i8 -2> to <2 x i32>
  %r2 = extractelement <2 x i32> %wide, i32 1 ; is i32 -2
  %less = icmp ult <2 x i8> %sum, splat (i8 5)
  %least = select <2 x i1> %less, <2 x i8> %sum, <2 x i8> zeroinitializer
  %r3 = bitcast <2 x i8> %least to i16 ; is i16 4
  %r4 = bitcast <2 x i1> %less to i2 ; is i2 1
  %most = call <2 x i8> @llvm.smax.v2i8(<2 x i8> %sum, <2 x i8> <i8 9, i8 0>)
  %r5 = bitcast <2 x i8> %most to i16 ; is i16 u0x0509
  %mixed = shufflevector <2 x i8> %sum, <2 x i8> %most, <4 x i32> <i32 2, i32 1, i32 0, i32 3>
  %r6 = bitcast <4 x i8> %mixed to i32 ; is i32 u0x05040509
  %negated = fneg <2 x float> <float 1.0, float -2.0>
  %halves = bitcast <2 x float> %negated to <4 x i16>
  %r7 = extractelement <4 x i16> %halves, i32 3 ; is i16 u0x4000
  %reals = bitcast i64 u0x3F80000000000000 to <2 x float>
  %r8 = extractelement <2 x float> %reals, i32 1 ; is float 1.0
  ret void
}
define void @lanes_inlined(i1 %c, <2 x float> %v) {
  call void @lanes(i1 %c, <2 x float> %v) ; cost 60
  ret void
}

define void @equal(i1 %c, <2 x float> %v) {
  %sum = add <2 x i8> <i8 1, i8 2>, splat (i8 3)
  select i1 %c, <2 x i8> %sum, <2 x i8> <i8 4, i8 5>
  select i1 %c, <2 x i8> %sum, <2 x i8> <i8 5, i8 4>
  select i1 %c, <2 x i8> <i8 poison, i8 poison>, <2 x i8> poison
  ret void
}
define void @equal_inlined(i1 %c, <2 x float> %v) {
  call void @equal(i1 %c, <2 x float> %v) ; cost -35
  ret void
}

define void @identities(i1 %c, <2 x float> %v) {
  fmul <2 x float> %v, splat (float 1.0)
  fsub <2 x float> %v, zeroinitializer
  fmul <2 x float> %v, <float 1.0, float 2.0>
  %words = bitcast <2 x float> %v to <2 x i32>
  udiv <2 x i32> %words, %words
  ret void
}
define void @identities_inlined(i1 %c, <2 x float> %v) {
  call void @identities(i1 %c, <2 x float> %v) ; cost -35
  ret void
}

define void @main(i1 %c, <2 x float> %v) {
  call void @lanes_inlined(i1 %c, <2 x float> %v) ; cost -40
  call void @equal_inlined(i1 %c, <2 x float> %v) ; cost -35
  call void @identities_inlined(i1 %c, <2 x float> %v) ; cost -35
  ret void
}
