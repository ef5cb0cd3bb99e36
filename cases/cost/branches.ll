; Constant arguments decide branches, and the blocks that they leave dead cost nothing. A caller
; that is built for least size pays for loops.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

declare void @work()

define void @chain(i1 %first, i1 %second, i32 %n) {
entry:
  br i1 %first, label %outer, label %join
outer:
  br i1 %second, label %inner, label %leave
inner:
  call void @work()
  br label %leave
leave:
  br label %join
join:
  %factor = phi i32 [ 1, %entry ], [ 7, %leave ]
  mul i32 %n, %factor
  ret void
}
define void @agreeing(i1 %flag, i32 %a, i32 %b, i32 %n) {
entry:
  br i1 %flag, label %other, label %join
other:
  br label %join
join:
  %factor = phi i32 [ %a, %entry ], [ %b, %other ], [ %factor, %join ]
  mul i32 %n, %factor
  %chosen = select i1 %flag, i32 %a, i32 %b
  mul i32 %n, %chosen
  br i1 %flag, label %join, label %end
end:
  ret void
}
define void @picks_constant(i1 %flag, i32 %n) {
  %factor = select i1 %flag, i32 1, i32 %n
  mul i32 %n, %factor
  ret void
}
define void @picks_member({ i32, i32 } %pair, i32 %n) {
  %factor = extractvalue { i32, i32 } %pair, 1
  mul i32 %n, %factor
  %written = extractvalue { i32, i32 } { i32 1, i32 1 }, 1
  mul i32 %n, %written
  ret void
}
define void @written_constant() {
  br i1 true, label %end, label %dead
dead:
  call void @work()
  ret void
end:
  ret void
}
define void @dispatches(i32 %kind) {
  switch i32 %kind, label %other [ i32 1, label %one
                                   i32 2, label %two ]
one:
  call void @work()
  br label %two
two:
  call void @work()
  br label %other
other:
  ret void
}
define void @loops(i1 %wanted, i1 %again) {
entry:
  br i1 %wanted, label %outer, label %between
outer:
  br label %inner
inner:
  br i1 %again, label %inner, label %latch
latch:
  br i1 %again, label %outer, label %between
between:
  br i1 %again, label %left, label %right
left:
  br i1 %again, label %right, label %last
right:
  br i1 %again, label %left, label %last
last:
  br i1 %again, label %last, label %end
end:
  ret void
}

define void @main(i1 %flag, i32 %n) {
  call void @chain(i1 %flag, i1 %flag, i32 %n) ; cost 0
  call void @chain(i1 false, i1 %flag, i32 %n) ; cost -45
  call void @chain(i1 true, i1 false, i32 %n) ; cost -40
  call void @chain(i1 true, i1 true, i32 %n) ; cost -10
  call void @agreeing(i1 %flag, i32 1, i32 1, i32 %n) ; cost -40
  call void @agreeing(i1 %flag, i32 1, i32 2, i32 %n) ; cost -25
  call void @agreeing(i1 %flag, i32 %n, i32 1, i32 %n) ; cost -25
  call void @agreeing(i1 false, i32 1, i32 2, i32 %n) ; cost -45
  call void @picks_constant(i1 true, i32 %n) ; cost -40
  call void @picks_constant(i1 false, i32 %n) ; cost -35
  %half = insertvalue { i32, i32 } poison, i32 1, 1
  %pair = insertvalue { i32, i32 } %half, i32 %n, 0
  call void @picks_member({ i32, i32 } %pair, i32 %n) ; cost -35
  call void @picks_member({ i32, i32 } zeroinitializer, i32 %n) ; cost -35
  call void @written_constant() ; cost 5
  call void @dispatches(i32 1) ; cost 25
  call void @dispatches(i32 2) ; cost -5
  call void @dispatches(i32 3) ; cost -35
  call void @loops(i1 %flag, i1 %flag) ; cost -5
  ret void
}
define void @smallest(i1 %flag) minsize {
  call void @loops(i1 %flag, i1 %flag) ; cost 45
  call void @loops(i1 false, i1 %flag) ; cost 30
  ret void
}
