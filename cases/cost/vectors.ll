; Picking lanes is free where the first lane of a register is the scalar.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

define void @first_lanes(ptr %p, <4 x float> %v, i32 %n) {
  %first = extractelement <4 x float> %v, i32 0
  insertelement <4 x float> poison, float %first, i32 0
  %word = load i32, ptr %p
  insertelement <8 x i32> undef, i32 %word, i32 4
  ret void
}
define void @other_lanes(ptr %p, <4 x float> %v, i32 %n) {
  %second = extractelement <4 x float> %v, i32 1
  extractelement <4 x float> %v, i32 %n
  insertelement <4 x float> %v, float %second, i32 0
  %words = insertelement <4 x i32> poison, i32 %n, i32 0
  extractelement <4 x i32> %words, i32 0
  ret void
}
define void @wide_registers(ptr %p, <4 x float> %v, i32 %n) "target-features"="+avx" {
  %eight = load <8 x float>, ptr %p
  extractelement <8 x float> %eight, i32 4
  fptosi <8 x float> %eight to <8 x i32>
  fptosi <8 x float> %eight to <8 x i8>
  fpext <8 x float> %eight to <8 x double>
  %three = load <3 x float>, ptr %p
  fptosi <3 x float> %three to <3 x i32>
  %sixteen = load <16 x float>, ptr %p
  extractelement <16 x float> %sixteen, i32 8
  ret void
}
define void @in_place(ptr %p, <4 x float> %v, i32 %n) {
  shufflevector <4 x float> %v, <4 x float> poison, <4 x i32> <i32 0, i32 poison, i32 2, i32 3>
  shufflevector <4 x float> %v, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  shufflevector <4 x float> %v, <4 x float> %v, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  shufflevector <4 x float> %v, <4 x float> poison, <1 x i32> zeroinitializer
  ret void
}
define void @moved(ptr %p, <4 x float> %v, i32 %n) {
  shufflevector <4 x float> %v, <4 x float> poison, <4 x i32> <i32 1, i32 0, i32 2, i32 3>
  shufflevector <4 x float> %v, <4 x float> poison, <4 x i32> zeroinitializer
  %loaded = load <4 x float>, ptr %p
  shufflevector <4 x float> %loaded, <4 x float> poison, <4 x i32> splat (i32 1)
  shufflevector <4 x float> %loaded, <4 x float> poison, <4 x i32> zeroinitializer
  shufflevector <4 x float> %v, <4 x float> poison, <2 x i32> <i32 2, i32 3>
  ret void
}
define void @casts(ptr %p, <4 x float> %v, i32 %n) {
  %words = fptosi <4 x float> %v to <4 x i32>
  %mask = trunc <4 x i32> %words to <4 x i1>
  sext <4 x i1> %mask to <4 x i32>
  trunc <4 x i32> %words to <4 x i8>
  fpext <4 x float> %v to <4 x double>
  ret void
}
define void @identities(ptr %p, <4 x float> %v, i32 %n) {
  %words = bitcast <4 x float> %v to <4 x i32>
  mul <4 x i32> %words, splat (i32 1)
  add <4 x i32> %words, zeroinitializer
  mul <4 x i32> %words, <i32 1, i32 1, i32 2, i32 1>
  %less = fcmp olt <4 x float> %v, zeroinitializer
  and <4 x i1> %less, splat (i1 true)
  ret void
}

define void @main(ptr %p, <4 x float> %v, i32 %n) "target-features"="+avx" {
  call void @first_lanes(ptr %p, <4 x float> %v, i32 %n) ; cost -40
  call void @other_lanes(ptr %p, <4 x float> %v, i32 %n) ; cost -20
  call void @wide_registers(ptr %p, <4 x float> %v, i32 %n) ; cost 60
  call void @in_place(ptr %p, <4 x float> %v, i32 %n) ; cost -45
  call void @moved(ptr %p, <4 x float> %v, i32 %n) ; cost -15
  call void @casts(ptr %p, <4 x float> %v, i32 %n) ; cost 0
  call void @identities(ptr %p, <4 x float> %v, i32 %n) ; cost -35
  ret void
}
