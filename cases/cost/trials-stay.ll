; No rule can simplify these instructions, though few random values would show it. Each function is
; priced by itself, and again once it has been inlined.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

@table = global [2 x i64] zeroinitializer
declare i32 @count()
!0 = !{i8 0, i8 2}

define void @rare_values(i32 %x, i32 %y, ptr %p, double %d) {
  %sum = add nsw i32 %x, 12345
  icmp eq i32 %sum, 1000003
  %difference = sub i32 77777, %x
  %mixed = xor i32 %difference, %y
  icmp eq i32 %mixed, 1000003
  %wide = sext i32 %x to i64
  %product = mul nuw i64 %wide, 1000
  icmp eq i64 %product, 7777000
  %quotient = sdiv exact i32 %x, 4096
  %shifted = shl i32 %quotient, 2
  icmp eq i32 %shifted, 40004
  %positive = icmp sgt i32 %y, 0
  %chosen = select i1 %positive, i32 %x, i32 5
  icmp eq i32 %chosen, 1000003
  %field = getelementptr inbounds i8, ptr %p, i64 4096
  icmp eq ptr %field, @table
  %vector = load <2 x i32>, ptr %p
  %lane = extractelement <2 x i32> %vector, i32 1
  icmp eq i32 %lane, 1000003
  %square = fmul double %d, %d
  fcmp oeq double %square, 3.7
  %moved = fadd double %d, 1.25
  fcmp oeq double %moved, -100.5
  ret void
}
define void @rare_values_inlined(i32 %x, i32 %y, ptr %p, double %d) {
  call void @rare_values(i32 %x, i32 %y, ptr %p, double %d) ; cost 60
  ret void
}

define void @shapes(i32 %x, i32 %y, ptr %p, double %d) {
  %element = getelementptr inbounds i32, ptr %p, i32 %x
  %to = ptrtoint ptr %element to i32
  %from = ptrtoint ptr %p to i32
  %bytes = sub i32 %to, %from
  sdiv exact i32 %bytes, 4
  %lane = insertelement <4 x i32> poison, i32 %x, i32 0
  shufflevector <4 x i32> %lane, <4 x i32> poison, <4 x i32> zeroinitializer
  %byte = load i8, ptr %p
  %wide = zext i8 %byte to i32
  and i32 %wide, 255
  %low = and i32 %x, 127
  %field = shl i32 %low, 3
  and i32 %field, 1023
  %same = icmp eq i32 %y, 0
  %first = icmp eq i32 %y, 70000
  or i1 %same, %first
  ret void
}
define void @shapes_inlined(i32 %x, i32 %y, ptr %p, double %d) {
  call void @shapes(i32 %x, i32 %y, ptr %p, double %d) ; cost 20
  ret void
}

define void @loops(i32 %x, i32 %y, ptr %p, double %d) {
  br label %start
start:
  br label %loop
loop:
  %up = phi i32 [ 0, %start ], [ %next, %loop ]
  %down = phi i32 [ 100000, %start ], [ %previous, %loop ]
  %mask = phi i32 [ 1, %start ], [ %doubled, %loop ]
  %bits = phi i32 [ 0, %start ], [ %more, %loop ]
  %next = add nuw nsw i32 %up, 4
  %previous = sub nsw i32 %down, 1
  %doubled = shl i32 %mask, 1
  %more = or i32 %bits, %up
  icmp eq i32 %previous, 70001
  icmp eq i32 %doubled, 0
  %done = icmp eq i32 %next, 40000
  br i1 %done, label %end, label %loop
end:
  ret void
}
define void @loops_inlined(i32 %x, i32 %y, ptr %p, double %d) {
  call void @loops(i32 %x, i32 %y, ptr %p, double %d) ; cost -10
  ret void
}

define void @promises(i32 %x, i32 %y, ptr %p, double %d) {
  %flag = load i8, ptr %p, !range !0
  icmp eq i8 %flag, 1
  %digit = call range(i32 -3, 10) i32 @count()
  icmp eq i32 %digit, 9
  icmp slt i32 %digit, -2
  %small = icmp ult i32 %x, 1000
  br i1 %small, label %then, label %end
then:
  icmp eq i32 %x, 999
  udiv i32 %x, 999
  br label %end
end:
  ret void
}
define void @promises_inlined(i32 %x, i32 %y, ptr %p, double %d) {
  call void @promises(i32 %x, i32 %y, ptr %p, double %d) ; cost 20
  ret void
}

define void @main(i32 %x, i32 %y, ptr %p, double %d) {
  call void @rare_values_inlined(i32 %x, i32 %y, ptr %p, double %d) ; cost 60
  call void @shapes_inlined(i32 %x, i32 %y, ptr %p, double %d) ; cost 20
  call void @loops_inlined(i32 %x, i32 %y, ptr %p, double %d) ; cost -10
  call void @promises_inlined(i32 %x, i32 %y, ptr %p, double %d) ; cost 20
  ret void
}
