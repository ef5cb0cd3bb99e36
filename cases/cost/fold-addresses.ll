; What is known of the addresses of globals, and of what constant ones hold.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

@one = global [32 x i8] zeroinitializer
@two = global i8 0
@optional = extern_weak global i8
@mergeable = unnamed_addr constant i8 0
@replaceable = weak constant i8 0
@declared = external constant i8
@empty = external global [0 x i8]
@text = private constant [4 x i8] c"abc\00", align 1
@record = constant { i8, i16, ptr, [2 x float] } { i8 7, i16 258, ptr @one, [2 x float] [float 1.0, float 2.0] }
@0 = constant i32 1065353216
@nothing = constant [4 x i32] zeroinitializer
declare void @mergeable_function() unnamed_addr

define void @distances(i64 %n) {
  %end = getelementptr { i8, [3 x i32] }, ptr @one, i64 1, i32 1, i64 -1
  %to = ptrtoint ptr %end to i64
  %r1 = sub i64 %to, ptrtoint (ptr getelementptr (i16, ptr getelementptr (i8, ptr @one, i64 1), i64 2) to i64) ; is i64 11
  %field = getelementptr { i8, i32 }, ptr null, i64 0, i32 1
  %r2 = ptrtoint ptr %field to i64 ; is i64 4
  %r3 = inttoptr i64 %to to ptr ; is ptr %end
  %r4 = getelementptr i32, ptr @one, i64 undef ; is ptr @one
  add i64 %to, 1
  xor i64 %to, 1
  or i64 %to, 0
  sub i64 %to, ptrtoint (ptr @two to i64)
  trunc i64 %to to i32
  ret void
}
define void @distances_inlined(i64 %n) {
  call void @distances(i64 %n) ; cost -35
  ret void
}

define void @no_expressions(i64 %n) {
  %address = ptrtoint ptr @one to i64
  and i64 %address, 1048576
  mul i64 %address, 3
  uitofp i64 %address to double
  ret void
}
define void @no_expressions_inlined(i64 %n) {
  call void @no_expressions(i64 %n) ; cost -20
  ret void
}

define void @comparisons(i64 %n) {
  %r1 = icmp ne ptr @one, null ; is i1 true
  %r2 = icmp ult ptr null, @one ; is i1 true
  %r3 = icmp eq ptr @one, @two ; is i1 false
  %r4 = icmp ult ptr @one, getelementptr inbounds (i8, ptr @one, i64 4) ; is i1 true
  %r5 = icmp eq ptr inttoptr (i64 8 to ptr), null ; is i1 false
  %r6 = icmp ult ptr null, inttoptr (i64 -1 to ptr) ; is i1 true
  %r7 = icmp slt ptr null, inttoptr (i64 -1 to ptr) ; is i1 false
  ret void
}
define void @comparisons_inlined(i64 %n) {
  call void @comparisons(i64 %n) ; cost -35
  ret void
}

define void @undecided(i64 %n) {
  icmp ugt ptr @optional, null
  icmp eq ptr null, @optional
  icmp eq ptr @one, @mergeable
  icmp eq ptr @replaceable, @one
  icmp eq ptr @one, @empty
  icmp eq ptr @one, @mergeable_function
  icmp ult ptr @one, @two
  icmp eq ptr getelementptr (i8, ptr @one, i64 32), @two
  icmp eq ptr @two, getelementptr (i8, ptr @one, i64 32)
  ret void
}
define void @undecided_inlined(i64 %n) {
  call void @undecided(i64 %n) ; cost 10
  ret void
}

define void @uncomputed_index(i64 %n) {
  icmp eq ptr getelementptr (i8, ptr @one, i64 ptrtoint (ptr @two to i64)), @one
  ret void
}

define void @loads(i64 %n) {
  %r1 = load i8, ptr getelementptr (i8, ptr @text, i64 1) ; is i8 98
  %r2 = load i16, ptr getelementptr (i8, ptr @text, i64 1) ; is i16 u0x6362
  %r3 = load i16, ptr getelementptr (i8, ptr @record, i64 2) ; is i16 258
  %r4 = load i32, ptr @record ; is i32 u0x01020007
  %r5 = load ptr, ptr getelementptr (i8, ptr @record, i64 8) ; is ptr @one
  %r6 = load i32, ptr getelementptr (i8, ptr @record, i64 20) ; is i32 1073741824
  %r7 = load float, ptr @0 ; is float 1.0
  %r8 = load ptr, ptr @nothing ; is ptr null
  load i64, ptr getelementptr (i8, ptr @record, i64 8)
  load i8, ptr getelementptr (i8, ptr @text, i64 4)
  %pair = load <2 x i8>, ptr @text
  %r9 = extractelement <2 x i8> %pair, i32 1 ; is i8 98
  %r20 = load i64, ptr @record ; is i64 u0x01020007
  %r21 = load i8, ptr getelementptr (i8, ptr @record, i64 1) ; is i8 0
  ret void
}
define void @loads_inlined(i64 %n) {
  call void @loads(i64 %n) ; cost 185
  ret void
}

define void @real_loads(i64 %n) {
  load i8, ptr @one
  load i8, ptr @replaceable
  load i8, ptr @declared
  load volatile i8, ptr @text
  load i8, ptr getelementptr (i8, ptr @record, i64 9)
  load { i8, i8 }, ptr @text
  load i8, ptr null
  %lanes = load <2 x i8>, ptr @text
  %same = icmp eq <2 x i8> %lanes, zeroinitializer
  %bits = bitcast <2 x i1> %same to i2
  %address = ptrtoint ptr @one to i64
  %set = icmp ne i64 %address, 0 ; is i1 true
  ret void
}
define void @real_loads_inlined(i64 %n) {
  call void @real_loads(i64 %n) ; cost 0
  ret void
}

define void @main(i64 %n) {
  call void @distances_inlined(i64 %n) ; cost -35
  call void @no_expressions_inlined(i64 %n) ; cost -20
  call void @comparisons_inlined(i64 %n) ; cost -35
  call void @undecided_inlined(i64 %n) ; cost 10
  call void @uncomputed_index(i64 %n) ; cost -30
  call void @loads_inlined(i64 %n) ; cost -35
  call void @real_loads_inlined(i64 %n) ; cost -5
  ret void
}
