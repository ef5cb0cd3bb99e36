; Loads and stores through an alloca of the caller are free until its address escapes, and a
; repeated load is free until memory is written.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

%Pair = type { i32, i32 }
@counter = global i32 0
declare void @take(ptr)

define void @copies_field(ptr %pair) {
  %second = getelementptr %Pair, ptr %pair, i64 0, i32 1
  %value = load i32, ptr %pair
  store i32 %value, ptr %second
  ret void
}
define void @escapes(ptr %first, ptr %second) {
  store i32 1, ptr %first
  store i32 2, ptr %second
  call void @take(ptr %first)
  call void @take(ptr %first)
  store i32 3, ptr %second
  ret void
}
define void @indexes(ptr %array, i64 %index) {
  store i32 1, ptr %array
  %element = getelementptr inbounds i32, ptr %array, i64 %index
  store i32 2, ptr %element
  ret void
}
define void @volatile(ptr %p) {
  store i32 1, ptr %p
  store volatile i32 2, ptr %p
  ret void
}
define void @exchanges(ptr %p) {
  store i32 1, ptr %p
  atomicrmw add ptr %p, i32 1 seq_cst
  %result = cmpxchg weak ptr %p, i32 1, i32 2 acquire monotonic, align 4
  extractvalue { i32, i1 } %result, 1
  fence syncscope("singlethread") release
  va_arg ptr %p, i32
  ret void
}
define void @through_integer(ptr %p) {
  %address = ptrtoint ptr %p to i64
  %back = inttoptr i64 %address to ptr
  %same = bitcast ptr %back to ptr
  store i32 1, ptr %same
  ret void
}
define void @computes_with(ptr %p) {
  store i32 1, ptr %p
  %address = ptrtoint ptr %p to i64
  and i64 %address, 7
  ret void
}
define void @narrows(ptr %p) {
  store i32 1, ptr %p
  %address = ptrtoint ptr %p to i64
  trunc i64 %address to i8
  ret void
}
define void @reloads(ptr %p) {
  load i32, ptr %p
  load i32, ptr %p
  load atomic i32, ptr %p unordered, align 4
  load i32, ptr @counter
  load i32, ptr @counter
  ret void
}
define void @must_reload(ptr %p) {
  load i32, ptr %p
  load volatile i32, ptr %p
  load atomic i32, ptr %p acquire, align 4
  load atomic volatile i32, ptr %p unordered, align 4
  ret void
}
define void @reloads_and_stores(ptr %p, ptr %q) {
  load i32, ptr %p
  load i32, ptr %p
  store i32 1, ptr %q
  store i32 2, ptr %q
  load i32, ptr %p
  ret void
}

define void @main(ptr %p, i64 %n) {
  %slot = alloca [4 x i32]
  %other = alloca i32
  %inside = getelementptr inbounds i32, ptr %slot, i64 1
  %loosely = getelementptr i32, ptr %slot, i64 1
  %somewhere = getelementptr inbounds i32, ptr %slot, i64 %n
  call void @copies_field(ptr %p) ; cost -25
  call void @copies_field(ptr %slot) ; cost -35
  call void @copies_field(ptr %inside) ; cost -35
  call void @copies_field(ptr %loosely) ; cost -25
  call void @copies_field(ptr %somewhere) ; cost -25
  call void @escapes(ptr %slot, ptr %other) ; cost 35
  call void @escapes(ptr %slot, ptr %inside) ; cost 45
  call void @indexes(ptr %slot, i64 2) ; cost -40
  call void @indexes(ptr %slot, i64 %n) ; cost -30
  call void @volatile(ptr %slot) ; cost -25
  call void @exchanges(ptr %slot) ; cost -10
  call void @through_integer(ptr %slot) ; cost -35
  call void @computes_with(ptr %slot) ; cost -25
  call void @narrows(ptr %slot) ; cost -30
  call void @reloads(ptr %p) ; cost -25
  call void @must_reload(ptr %p) ; cost -15
  call void @reloads_and_stores(ptr %p, ptr %p) ; cost -15
  call void @reloads_and_stores(ptr %p, ptr %slot) ; cost -35
  ret void
}
