; Pointers into one object can be compared and subtracted, through phis and selects too, and some
; are known not to be null.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

@array = global [8 x i32] zeroinitializer
declare void @work()

define void @if_less(ptr %first, ptr %second) {
  %next = getelementptr inbounds i32, ptr %first, i64 1
  %less = icmp ult ptr %next, %second
  br i1 %less, label %yes, label %end
yes:
  call void @work()
  br label %end
end:
  ret void
}
define void @loosely_less(ptr %first, ptr %second) {
  %next = getelementptr i32, ptr %first, i64 1
  icmp ult ptr %next, %second
  ret void
}
define void @divides_by_distance(ptr %first, ptr %second, i64 %n) {
  %from = ptrtoint ptr %first to i64
  %to = ptrtoint ptr %second to i64
  %distance = sub i64 %to, %from
  %words = ashr i64 %distance, 2
  sdiv i64 %n, %words
  add i64 %to, %from
  %short_from = ptrtoint ptr %first to i32
  %short_to = ptrtoint ptr %second to i32
  sub i32 %short_to, %short_from
  ret void
}
define void @if_null(ptr %p) {
  %null = icmp eq ptr %p, null
  br i1 %null, label %yes, label %end
yes:
  call void @work()
  br label %end
end:
  ret void
}
define void @never_null(ptr nonnull %p) {
  icmp ne ptr %p, null
  icmp sgt ptr %p, null
  ret void
}
define void @compares(ptr %p, ptr %q) {
  store i32 1, ptr %p
  icmp sgt ptr %p, null
  icmp eq ptr %q, %p
  %unused = icmp eq ptr %q, null
  ret void
}
define void @compares_first(ptr %p) {
  store i32 1, ptr %p
  icmp eq ptr %p, @array
  ret void
}
define void @selects(i1 %flag, ptr %first, ptr %second) {
  store i32 1, ptr %first
  %chosen = select i1 %flag, ptr %first, ptr %second
  store i32 2, ptr %chosen
  ret void
}
define void @selects_number(i1 %flag, ptr %p) {
  %address = ptrtoint ptr %p to i64
  %chosen = select i1 %flag, i64 %address, i64 0
  sub i64 %chosen, %address
  ret void
}
define void @joins(i1 %flag, ptr %first, ptr %second) {
entry:
  br i1 %flag, label %other, label %end
other:
  br label %end
end:
  %chosen = phi ptr [ %first, %entry ], [ %second, %other ]
  store i32 2, ptr %chosen
  ret void
}

define void @main(ptr %p, ptr %q, i1 %flag, i64 %n) {
  %slot = alloca [4 x i32]
  %inside = getelementptr inbounds i32, ptr %slot, i64 1
  %again = getelementptr inbounds i8, ptr %inside, i64 -4
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %far = getelementptr inbounds [2 x i32], ptr %next, i64 1, i64 1
  call void @if_less(ptr %p, ptr %q) ; cost 0
  call void @if_less(ptr %p, ptr %next) ; cost -40
  call void @if_less(ptr %p, ptr %far) ; cost -10
  call void @if_less(ptr @array, ptr getelementptr inbounds (i8, ptr @array, i64 8)) ; cost -10
  call void @loosely_less(ptr %p, ptr %far) ; cost -35
  call void @divides_by_distance(ptr %p, ptr %next, i64 %n) ; cost -25
  call void @divides_by_distance(ptr %next, ptr %p, i64 %n) ; cost -20
  call void @divides_by_distance(ptr %p, ptr %q, i64 %n) ; cost -10
  call void @if_null(ptr %p) ; cost 5
  call void @if_null(ptr nonnull %p) ; cost -35
  call void @if_null(ptr %slot) ; cost -35
  call void @if_null(ptr null) ; cost -5
  call void @never_null(ptr %p) ; cost -30
  call void @compares(ptr %slot, ptr %p) ; cost -35
  call void @compares_first(ptr %slot) ; cost -25
  call void @selects(i1 true, ptr %slot, ptr %p) ; cost -45
  call void @selects(i1 false, ptr %slot, ptr %p) ; cost -40
  call void @selects(i1 %flag, ptr %slot, ptr %again) ; cost -45
  call void @selects(i1 %flag, ptr %slot, ptr %inside) ; cost -30
  call void @selects_number(i1 true, ptr %p) ; cost -35
  call void @joins(i1 false, ptr %slot, ptr %p) ; cost -45
  call void @joins(i1 true, ptr %slot, ptr %p) ; cost -40
  call void @joins(i1 %flag, ptr %slot, ptr %again) ; cost -40
  call void @joins(i1 %flag, ptr %slot, ptr %inside) ; cost -35
  ret void
}
