; A callee that has had calls inlined into it costs what it has become: dead blocks are gone,
; switches have shrunk, and results have taken the place of calls.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

declare void @work(i32)

define i32 @choose(i1 %first, i32 %a, i32 %b) {
entry:
  br i1 %first, label %other, label %end
other:
  call void @work(i32 %a)
  br label %end
end:
  %result = phi i32 [ %b, %entry ], [ %a, %other ]
  ret i32 %result
}
define i32 @choose_late(i32 %a, i32 %b) {
entry:
  %same = icmp eq i32 %a, %b
  br i1 %same, label %end, label %loop
loop:
  call void @work(i32 %a)
  br i1 %same, label %end, label %loop
end:
  %result = phi i32 [ 1, %entry ], [ %a, %loop ]
  ret i32 %result
}
define i32 @two_returns(i1 %first, i32 %a, i32 %b) {
  br i1 %first, label %one, label %two
one:
  ret i32 %a
two:
  ret i32 %b
}
define i32 @never_returns() {
  call void @work(i32 1)
  unreachable
}
define i32 @needless_tests(i1 %flag, i32 %n) {
entry:
  br i1 %flag, label %first, label %first
first:
  switch i32 %n, label %second [ i32 1, label %second  i32 2, label %rare  i32 3, label %second ]
rare:
  call void @work(i32 2)
  br label %second
second:
  %factor = phi i32 [ 1, %first ], [ 1, %first ], [ 1, %first ], [ 5, %rare ]
  switch i32 %n, label %never [ i32 1, label %end  i32 2, label %end ]
never:
  unreachable
end:
  ret i32 %factor
}
define i32 @three_edges(i32 %n, i32 %m) {
entry:
  %kind = sub i32 %m, %m
  switch i32 %kind, label %other [ i32 1, label %other  i32 0, label %end  i32 2, label %end ]
other:
  br label %end
end:
  %result = phi i32 [ 7, %entry ], [ 7, %entry ], [ 1, %other ]
  ret i32 %result
}
define void @keeps_edge(i1 %flag, i32 %n, ptr %p) {
  %result = call i32 @three_edges(i32 %n, i32 %n) ; cost -40
  mul i32 %n, %result
  ret void
}
define void @dispatch(i32 %kind) {
  switch i32 %kind, label %end [ i32 1, label %one  i32 2, label %two ]
one:
  call void @work(i32 1)
  br label %two
two:
  call void @work(i32 2)
  br label %end
end:
  ret void
}
define void @no_tables() "no-jump-tables"="true" {
  ret void
}

define void @decided(i1 %flag, i32 %n, ptr %p) {
  %result = call i32 @choose(i1 false, i32 7, i32 1) ; cost -45
  mul i32 %n, %result
  ret void
}
define void @undecided(i1 %flag, i32 %n, ptr %p) {
  %result = call i32 @choose(i1 %flag, i32 7, i32 1) ; cost -5
  mul i32 %n, %result
  ret void
}
define void @decided_late(i1 %flag, i32 %n, ptr %p) {
  %result = call i32 @choose_late(i32 %n, i32 %n) ; cost 10
  mul i32 %n, %result
  ret void
}
define void @same_results(i1 %flag, i32 %n, ptr %p) {
  %result = call i32 @two_returns(i1 %flag, i32 1, i32 1) ; cost -35
  mul i32 %n, %result
  ret void
}
define void @two_results(i1 %flag, i32 %n, ptr %p) {
  %result = call i32 @two_returns(i1 %flag, i32 1, i32 2) ; cost -35
  mul i32 %n, %result
  ret void
}
define void @no_result(i1 %flag, i32 %n, ptr %p) {
  %result = call i32 @never_returns() ; cost 5
  mul i32 %n, %result
  ret void
}
define void @fewer_tests(i1 %flag, i32 %n, ptr %p) {
  %result = call i32 @needless_tests(i1 %flag, i32 %n) ; cost 50
  mul i32 %n, %result
  ret void
}
define void @one_case(i1 %flag, i32 %n, ptr %p) {
  call void @dispatch(i32 2) ; cost 0
  ret void
}
define void @loses_table(i1 %flag, i32 %n, ptr %p) {
  call void @no_tables() ; cost -30
  switch i32 %n, label %a [ i32 1, label %a  i32 2, label %b  i32 3, label %c  i32 9, label %d ]
a: ret void
b: ret void
c: ret void
d: ret void
}
define void @keeps_phi(i1 %flag, i32 %n, ptr %p) {
entry:
  br i1 %flag, label %calls, label %end
calls:
  %first = call i32 @choose(i1 %flag, i32 1, i32 7) ; cost -5
  br label %end
end:
  %factor = phi i32 [ 7, %entry ], [ %first, %calls ]
  mul i32 %n, %factor
  ret void
}

define void @main(i1 %flag, i32 %n, ptr %p) {
  call void @decided(i1 %flag, i32 %n, ptr %p) ; cost -45
  call void @undecided(i1 %flag, i32 %n, ptr %p) ; cost 0
  call void @decided_late(i1 %flag, i32 %n, ptr %p) ; cost -45
  call void @same_results(i1 %flag, i32 %n, ptr %p) ; cost -40
  call void @two_results(i1 %flag, i32 %n, ptr %p) ; cost -35
  call void @no_result(i1 %flag, i32 %n, ptr %p) ; cost -10
  call void @fewer_tests(i1 %flag, i32 %n, ptr %p) ; cost 5
  call void @keeps_edge(i1 %flag, i32 %n, ptr %p) ; cost -40
  call void @one_case(i1 %flag, i32 %n, ptr %p) ; cost -10
  call void @loses_table(i1 %flag, i32 %n, ptr %p) ; cost 25
  call void @two_results(i1 true, i32 %n, ptr %p) ; cost -45
  call void @two_results(i1 false, i32 %n, ptr %p) ; cost -40
  call void @fewer_tests(i1 %flag, i32 2, ptr %p) ; cost -10
  call void @fewer_tests(i1 %flag, i32 3, ptr %p) ; cost -45
  call void @keeps_phi(i1 true, i32 %n, ptr %p) ; cost -10
  call void @keeps_phi(i1 false, i32 %n, ptr %p) ; cost -40
  ret void
}
