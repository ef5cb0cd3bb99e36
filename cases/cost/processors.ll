; A callee with fewer features than its caller is not inlined if it passes a vector or a struct to
; a function. Where the processors differ, the decision is not known.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

declare void @takes_vector(<4 x i32>) #0
declare void @takes_vector_with_avx(<4 x i32>) #1
declare { ptr, i64 } @gives_pair() #0
declare void @takes_number(i32) #0

define void @passes_vector(ptr %p) #0 {
  call void @takes_vector(<4 x i32> zeroinitializer)
  ret void
}
define void @passes_to_avx(ptr %p) #0 {
  call void @takes_vector_with_avx(<4 x i32> zeroinitializer)
  ret void
}
define void @passes_to_pointer(ptr %p) #0 {
  call void %p([2 x i8] zeroinitializer)
  ret void
}
define void @gets_pair(ptr %p) #0 {
  call { ptr, i64 } @gives_pair()
  ret void
}
define void @harmless(ptr %p) #0 {
  call void @takes_number(i32 0)
  %v = load <4 x i32>, ptr %p
  call void asm "", "x"(<4 x i32> %v)
  call <4 x i32> @llvm.ctpop.v4i32(<4 x i32> %v)
  ret void
}
define void @tuned(ptr %p) #0 "tune-cpu"="znver3" {
  ret void
}
define void @copies(ptr addrspace(1) byval(i64) %p) #0 {
  ret void
}

define void @plain(ptr %p, ptr addrspace(1) %far) #0 {
  call void @passes_vector(ptr %p) ; cost 0
  call void @tuned(ptr %p) ; cost unknown
  call void @copies(ptr addrspace(1) byval(i64) %far) ; stays
  ret void
}
define void @with_avx(ptr %p) #1 {
  call void @passes_vector(ptr %p) ; stays
  call void @passes_to_avx(ptr %p) ; stays
  call void @passes_to_pointer(ptr %p) ; stays
  call void @gets_pair(ptr %p) ; stays
  call void @harmless(ptr %p) ; cost 20
  ret void
}
define void @without_sse2(ptr %p) "target-cpu"="x86-64" "target-features"="+cx8,-sse2" {
  call void @harmless(ptr %p) ; stays
  ret void
}

attributes #0 = { "target-cpu"="x86-64" "target-features"="+cx8" }
attributes #1 = { "target-cpu"="x86-64" "target-features"="+avx,+cx8" }
