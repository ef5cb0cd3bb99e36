; Where the model does not know what LLVM would find, the remark has no cost. So has that of a
; caller into which such a choice was inlined.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.aarch64.hint(i32)
declare i32 @__CxxFrameHandler3(...)
declare void @work()

define void @foreign_intrinsic() {
  call void @llvm.aarch64.hint(i32 0)
  ret void
}
define void @reorders_wide(<8 x i32> %v) {
  shufflevector <8 x i32> %v, <8 x i32> poison, <8 x i32> splat (i32 1)
  ret void
}
define void @lengthens(<2 x i64> %v) {
  shufflevector <2 x i64> %v, <2 x i64> %v, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret void
}
define void @spreads_load(ptr %p) "target-features"="+sse3" {
  %v = load <4 x float>, ptr %p
  shufflevector <4 x float> %v, <4 x float> poison, <4 x i32> zeroinitializer
  ret void
}
define void @wide_mask(<8 x i32> %v) {
  trunc <8 x i32> %v to <8 x i1>
  ret void
}
define void @one_lane(<1 x i32> %v) {
  extractelement <1 x i32> %v, i32 0
  ret void
}
define void @scalable(<vscale x 2 x i32> %v) {
  zext <vscale x 2 x i32> %v to <vscale x 2 x i64>
  ret void
}
define void @many_addresses(ptr %p, <2 x i64> %i) {
  getelementptr i32, ptr %p, <2 x i64> %i
  ret void
}
define void @funclet() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %end unwind label %pad
pad:
  %token = cleanuppad within none []
  cleanupret from %token unwind to caller
end:
  ret void
}
define void @if_long_less(x86_fp80 %value) {
  %less = fcmp olt x86_fp80 %value, 0xK3FFF8000000000000000
  br i1 %less, label %yes, label %end
yes:
  call void @work()
  br label %end
end:
  ret void
}
define void @selects_by_long(x86_fp80 %value, i32 %n) {
  %less = fcmp olt x86_fp80 %value, 0xK3FFF8000000000000000
  select i1 %less, i32 %n, i32 0
  ret void
}
define void @has_inlined_guess() {
  call void @if_long_less(x86_fp80 0xK4000C90FDAA22168C235) ; cost unknown
  ret void
}
define void @has_inlined_that() {
  call void @has_inlined_guess() ; cost unknown
  ret void
}
define void @dictates() "function-inline-cost"="7" {
  ret void
}
define void @apply(ptr %target) {
  call void %target()
  ret void
}

define void @main(ptr %p, x86_fp80 %long, i32 %n) "target-features"="+sse3" {
  call void @foreign_intrinsic() ; cost unknown
  call void @reorders_wide(<8 x i32> poison) ; cost unknown
  call void @lengthens(<2 x i64> poison) ; cost unknown
  call void @spreads_load(ptr %p) ; cost unknown
  %eight = load <8 x i32>, ptr %p
  call void @wide_mask(<8 x i32> %eight) ; cost unknown
  call void @one_lane(<1 x i32> poison) ; cost unknown
  %some = load <vscale x 2 x i32>, ptr %p
  call void @scalable(<vscale x 2 x i32> %some) ; cost unknown
  call void @many_addresses(ptr %p, <2 x i64> poison) ; cost unknown
  call void @dictates() ; cost unknown
  call void @funclet() ; cost unknown
  call void @selects_by_long(x86_fp80 0xK4000C90FDAA22168C235, i32 %n) ; cost unknown
  call void @has_inlined_that() ; cost unknown
  call void @apply(ptr @foreign_intrinsic) ; cost unknown
  call void @if_long_less(x86_fp80 %long) ; cost 5
  ret void
}
