; What inlining does to allocas and to structs that are passed by value.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

declare void @take(ptr)

define void @has_slots(i1 %wanted) {
  %always = alloca i32
  %sometimes = alloca i32
  call void @take(ptr %always)
  br i1 %wanted, label %use, label %end
use:
  call void @take(ptr %sometimes)
  br label %end
end:
  ret void
}
define void @has_array(i32 %count) {
  %array = alloca i8, i32 %count
  call void @take(ptr %array)
  ret void
}
define void @forced_array(i32 %count) alwaysinline {
  %array = alloca i8, i32 %count
  call void @take(ptr %array)
  ret void
}
define void @changes_copy(ptr byval(i64) %copy) {
  store i64 1, ptr %copy
  ret void
}
define void @reads_copy(ptr byval(i64) %copy) memory(read) {
  load i64, ptr %copy
  ret void
}

define void @drops_slot(i1 %flag, i32 %n, ptr %p) {
  br label %later
later:
  call void @has_slots(i1 false) ; cost 10
  ret void
}
define void @fixes_array(i1 %flag, i32 %n, ptr %p) {
  br label %later
later:
  call void @has_array(i32 8) ; cost 5
  ret void
}
define void @gains_array(i1 %flag, i32 %n, ptr %p) {
  call void @forced_array(i32 %n) ; cost always
  ret void
}
define void @copies(i1 %flag, i32 %n, ptr %p) {
  call void @changes_copy(ptr byval(i64) %p) ; cost -35
  ret void
}
define void @shares(i1 %flag, i32 %n, ptr %p) {
  call void @reads_copy(ptr byval(i64) %p) ; cost -35
  ret void
}

define void @main(i1 %flag, i32 %n, ptr %p) {
  call void @drops_slot(i1 %flag, i32 %n, ptr %p) ; cost -5
  call void @fixes_array(i1 %flag, i32 %n, ptr %p) ; cost 5
  call void @gains_array(i1 %flag, i32 %n, ptr %p) ; stays
  call void @copies(i1 %flag, i32 %n, ptr %p) ; cost -30
  call void @shares(i1 %flag, i32 %n, ptr %p) ; cost -40
  ret void
}
