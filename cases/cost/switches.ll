; A switch costs by what x86-64 makes of it: tests in a row, a tree of tests, bit masks or a jump
; table.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

define void @no_cases(i32 %n) {
  switch i32 %n, label %other []
other: ret void
}
define void @two_tests(i32 %n) {
  switch i32 %n, label %other [
    i32 1, label %a  i32 9, label %b ]
a: unreachable
b: unreachable
other: ret void
}
define void @three_tests(i32 %n) {
  switch i32 %n, label %other [
    i32 1, label %a  i32 2, label %b  i32 3, label %c ]
a: unreachable
b: unreachable
c: unreachable
other: ret void
}
define void @no_default(i32 %n) {
  switch i32 %n, label %other [
    i32 1, label %a  i32 2, label %b  i32 3, label %c ]
a: unreachable
b: unreachable
c: unreachable
other: unreachable
}
define void @table(i32 %n) {
  switch i32 %n, label %other [
    i32 -2, label %a  i32 0, label %b  i32 1, label %c  i32 37, label %d ]
a: unreachable
b: unreachable
c: unreachable
d: unreachable
other: ret void
}
define void @table_no_default(i32 %n) {
  switch i32 %n, label %other [
    i32 1, label %a  i32 2, label %b  i32 3, label %c  i32 4, label %d ]
a: unreachable
b: unreachable
c: unreachable
d: unreachable
other: unreachable
}
define void @too_sparse(i32 %n) {
  switch i32 %n, label %other [
    i32 -2, label %a  i32 0, label %b  i32 1, label %c  i32 38, label %d ]
a: unreachable
b: unreachable
c: unreachable
d: unreachable
other: ret void
}
define void @tree(i32 %n) {
  switch i32 %n, label %other [
    i32 1, label %a  i32 100, label %b  i32 200, label %c  i32 300, label %a
    i32 400, label %b ]
a: unreachable
b: unreachable
c: unreachable
other: ret void
}
define void @dense_for_size(i32 %n) optsize {
  switch i32 %n, label %other [
    i32 1, label %a  i32 2, label %b  i32 3, label %c  i32 10, label %d ]
a: unreachable
b: unreachable
c: unreachable
d: unreachable
other: ret void
}
define void @sparse_for_size(i32 %n) optsize {
  switch i32 %n, label %other [
    i32 1, label %a  i32 2, label %b  i32 3, label %c  i32 11, label %d ]
a: unreachable
b: unreachable
c: unreachable
d: unreachable
other: ret void
}
define void @tables_forbidden(i32 %n) "no-jump-tables"="true" {
  switch i32 %n, label %other [
    i32 1, label %a  i32 2, label %b  i32 3, label %c  i32 4, label %d ]
a: unreachable
b: unreachable
c: unreachable
d: unreachable
other: ret void
}
define void @tables_allowed(i32 %n) "no-jump-tables"="false" {
  switch i32 %n, label %other [
    i32 1, label %a  i32 2, label %b  i32 3, label %c  i32 4, label %d ]
a: unreachable
b: unreachable
c: unreachable
d: unreachable
other: ret void
}
define void @one_mask(i32 %n) {
  switch i32 %n, label %other [
    i32 5, label %a  i32 30, label %a  i32 68, label %a ]
a: unreachable
other: ret void
}
define void @too_wide_for_mask(i32 %n) {
  switch i32 %n, label %other [
    i32 5, label %a  i32 30, label %a  i32 69, label %a ]
a: unreachable
other: ret void
}
define void @two_masks(i32 %n) {
  switch i32 %n, label %other [
    i32 1, label %a  i32 2, label %b  i32 3, label %a  i32 4, label %b
    i32 5, label %a ]
a: unreachable
b: unreachable
other: ret void
}
define void @too_few_for_masks(i32 %n) {
  switch i32 %n, label %other [
    i32 1, label %a  i32 2, label %b  i32 3, label %a  i32 4, label %b ]
a: unreachable
b: unreachable
other: ret void
}
define void @three_masks(i32 %n) {
  switch i32 %n, label %other [
    i32 1, label %a  i32 2, label %b  i32 3, label %c  i32 4, label %a
    i32 5, label %b  i32 6, label %c ]
a: unreachable
b: unreachable
c: unreachable
other: ret void
}
define void @four_targets(i32 %n) {
  switch i32 %n, label %other [
    i32 1, label %a  i32 2, label %b  i32 3, label %c  i32 4, label %d
    i32 5, label %a  i32 6, label %b ]
a: unreachable
b: unreachable
c: unreachable
d: unreachable
other: ret void
}

define void @main(i32 %n) {
  call void @no_cases(i32 %n) ; cost -30
  call void @two_tests(i32 %n) ; cost -10
  call void @three_tests(i32 %n) ; cost 0
  call void @table(i32 %n) ; cost 190
  call void @too_sparse(i32 %n) ; cost 20
  call void @tree(i32 %n) ; cost 30
  call void @dense_for_size(i32 %n) ; cost 40
  call void @sparse_for_size(i32 %n) ; cost 20
  call void @tables_forbidden(i32 %n) ; cost 20
  call void @tables_allowed(i32 %n) ; cost 10
  call void @one_mask(i32 %n) ; cost -20
  call void @too_wide_for_mask(i32 %n) ; cost 0
  call void @two_masks(i32 %n) ; cost -20
  call void @too_few_for_masks(i32 %n) ; cost 10
  call void @three_masks(i32 %n) ; cost -20
  call void @four_targets(i32 %n) ; cost 20
  ret void
}

define void @main_without_defaults(i32 %n) {
  call void @no_default(i32 %n) ; cost -10
  call void @table_no_default(i32 %n) ; cost 0
  ret void
}
