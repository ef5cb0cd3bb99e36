; LLVM has rules for most of these instructions, and the model has none. Trials find that a rule is
; possible, so the cost is left out: of the function, or only of the caller that has inlined it.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

@table = global [2 x i64] zeroinitializer
@second_name = alias i8, ptr @table
declare range(i32 0, 10) i32 @digit()
!0 = !{i8 0, i8 2}

define void @other_value(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  %rounded = udiv i32 %x, %y
  %product = mul i32 %rounded, %y
  udiv i32 %product, %y
  ret void
}
define void @other_value_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @other_value(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  ret void
}

define void @constant(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  %up = shl nsw i32 %x, 4
  or i32 %up, -16
  ret void
}
define void @constant_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @constant(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  ret void
}

define void @aligned(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  and i64 ptrtoint (ptr @table to i64), -4
  ret void
}
define void @aligned_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @aligned(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  ret void
}

define void @rounding(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  %product = fmul fast double %d, 3.0
  fdiv fast double %product, 3.0
  ret void
}
define void @rounding_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @rounding(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  ret void
}

define void @wide(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  %wide = zext i32 %x to i256
  mul i256 %wide, 1
  ret void
}
define void @wide_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @wide(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  ret void
}

define void @intrinsic(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call double @llvm.sqrt.f64(double -1.0)
  ret void
}
define void @intrinsic_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @intrinsic(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  ret void
}

define void @alias(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  icmp eq ptr @table, @second_name
  ret void
}
define void @alias_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @alias(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  ret void
}

define void @outside(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  icmp ult ptr getelementptr (i8, ptr @table, i64 17), @table
  ret void
}
define void @outside_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @outside(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  ret void
}

define void @range_of_argument(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  icmp eq i32 %y, 9
  ret void
}
define void @range_of_argument_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @range_of_argument(i32 %x, i32 %y, double %d, ptr %p) ; cost -45
  ret void
}

define void @range_of_load(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  %flag = load i8, ptr %p, !range !0
  icmp ult i8 %flag, 2
  ret void
}
define void @range_of_load_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @range_of_load(i32 %x, i32 %y, double %d, ptr %p) ; cost -40
  ret void
}

define void @range_of_call(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  %digit = call i32 @digit()
  icmp sgt i32 %digit, 9
  ret void
}
define void @range_of_call_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @range_of_call(i32 %x, i32 %y, double %d, ptr %p) ; cost -15
  ret void
}

define void @finite(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  fcmp uno double %d, 1.0
  ret void
}
define void @finite_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @finite(i32 %x, i32 %y, double %d, ptr %p) ; cost -45
  ret void
}

define void @no_wrap(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  %sum = add nuw i32 %x, %y
  icmp ult i32 %sum, %x
  ret void
}
define void @no_wrap_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @no_wrap(i32 %x, i32 %y, double %d, ptr %p) ; cost -40
  ret void
}

define void @no_signed_wrap(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  %product = mul nsw i32 %x, %x
  icmp slt i32 %product, 0
  ret void
}
define void @no_signed_wrap_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @no_signed_wrap(i32 %x, i32 %y, double %d, ptr %p) ; cost -40
  ret void
}

define void @exact(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  %odd = or i32 %x, 1024
  %half = lshr exact i32 %odd, %y
  icmp eq i32 %half, 0
  ret void
}
define void @exact_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @exact(i32 %x, i32 %y, double %d, ptr %p) ; cost -35
  ret void
}

define void @repeated(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call i32 @llvm.scmp.i32.i32(i32 %x, i32 %x)
  ret void
}
define void @repeated_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @repeated(i32 %x, i32 %y, double %d, ptr %p) ; cost -45
  ret void
}

define void @overflow(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %x, i32 %x)
  ret void
}
define void @overflow_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @overflow(i32 %x, i32 %y, double %d, ptr %p) ; cost -45
  ret void
}

define void @guarded(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %then, label %end
then:
  call i32 @llvm.smin.i32(i32 %x, i32 0)
  br label %end
end:
  ret void
}
define void @guarded_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @guarded(i32 %x, i32 %y, double %d, ptr %p) ; cost -35
  ret void
}

define void @counter(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  br label %start
start:
  br label %loop
loop:
  %up = phi i32 [ 1, %start ], [ %next, %loop ]
  %next = add nsw i32 %up, 1
  %done = icmp eq i32 %next, 1
  br i1 %done, label %end, label %loop
end:
  ret void
}
define void @counter_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @counter(i32 %x, i32 %y, double %d, ptr %p) ; cost -35
  ret void
}

define void @tested_edge(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  %small = icmp ult i32 %x, 10
  br i1 %small, label %end, label %large
large:
  br label %end
end:
  %least = phi i32 [ %x, %0 ], [ 10, %large ]
  urem i32 %least, 16
  ret void
}
define void @tested_edge_inlined(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @tested_edge(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  ret void
}

define void @main(i32 %x, i32 range(i32 1, 9) %y, double nofpclass(nan inf) %d, ptr %p) {
  call void @other_value_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @constant_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @aligned_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @rounding_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @wide_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @intrinsic_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @alias_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @outside_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @range_of_argument_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @range_of_load_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @range_of_call_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @finite_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @no_wrap_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @no_signed_wrap_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @exact_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @repeated_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @overflow_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @guarded_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @counter_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  call void @tested_edge_inlined(i32 %x, i32 %y, double %d, ptr %p) ; cost unknown
  ret void
}
