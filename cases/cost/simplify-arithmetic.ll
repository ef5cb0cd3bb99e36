; The identities of arithmetic. Each function is priced by itself, and again once it has been
; simplified by inlining.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

define void @sums(i32 %x, i32 %y, i1 %c, ptr %p, double %d) {
  %r1 = add i32 0, %x ; is i32 %x
  %r2 = sub i32 %x, 0 ; is i32 %x
  %r3 = sub i32 %x, %x ; is i32 0
  %less = sub i32 %x, %y
  %r4 = add i32 %less, %y ; is i32 %x
  %r5 = add i32 %y, %less ; is i32 %x
  %r6 = sub i32 %x, %less ; is i32 %y
  %more = add i32 %x, 3
  %r7 = sub i32 %more, 3 ; is i32 %x
  %r8 = sub i32 %x, %more ; is i32 -3
  %r9 = add i32 %more, -3 ; is i32 %x
  %field = getelementptr inbounds i32, ptr %p, i64 3
  %to = ptrtoint ptr %field to i64
  %from = ptrtoint ptr %p to i64
  %r10 = sub i64 %to, %from ; is i64 12
  add nuw i32 %x, -1
  add i32 %x, undef
  mul i32 poison, %x
  ret void
}
define void @sums_inlined(i32 %x, i32 %y, i1 %c, ptr %p, double %d) {
  call void @sums(i32 %x, i32 %y, i1 %c, ptr %p, double %d) ; cost 65
  ret void
}

define void @products(i32 %x, i32 %y, i1 %c, ptr %p, double %d) {
  %r1 = mul i32 %x, 0 ; is i32 0
  %r2 = mul i32 1, %x ; is i32 %x
  %signed = sdiv exact i32 %x, %y
  %r3 = mul i32 %signed, %y ; is i32 %x
  %unsigned = udiv exact i32 %x, %y
  %r4 = mul i32 %unsigned, %y ; is i32 %x
  udiv i32 %x, 0
  %r5 = sdiv i32 0, %x ; is i32 0
  %r6 = udiv i32 %x, %x ; is i32 1
  %r7 = srem i32 %x, %x ; is i32 0
  %r8 = sdiv i32 %x, 1 ; is i32 %x
  %r9 = urem i32 %x, 1 ; is i32 0
  %product = mul nuw i32 %x, %y
  %r10 = udiv i32 %product, %y ; is i32 %x
  %r11 = urem i32 %product, %x ; is i32 0
  %small = and i32 %x, 7
  %r12 = udiv i32 %small, 8 ; is i32 0
  %r13 = srem i32 %small, 8 ; is i32 %small
  ret void
}
define void @products_inlined(i32 %x, i32 %y, i1 %c, ptr %p, double %d) {
  call void @products(i32 %x, i32 %y, i1 %c, ptr %p, double %d) ; cost 55
  ret void
}

define void @shifts(i32 %x, i32 %y, i1 %c, ptr %p, double %d) {
  %r1 = shl i32 0, %x ; is i32 0
  %r2 = lshr i32 %x, 0 ; is i32 %x
  %r3 = ashr i32 -1, %x ; is i32 -1
  shl i32 %x, 32
  %up = shl nuw i32 %x, %y
  %r4 = lshr i32 %up, %y ; is i32 %x
  %signed_up = shl nsw i32 %x, %y
  %r5 = ashr i32 %signed_up, %y ; is i32 %x
  %down = lshr exact i32 %x, %y
  %r6 = shl i32 %down, %y ; is i32 %x
  %signed_down = ashr exact i32 %x, %y
  %r7 = shl i32 %signed_down, %y ; is i32 %x
  ret void
}
define void @shifts_inlined(i32 %x, i32 %y, i1 %c, ptr %p, double %d) {
  call void @shifts(i32 %x, i32 %y, i1 %c, ptr %p, double %d) ; cost 40
  ret void
}

define void @packed_fields(i32 %x, i32 %y, i1 %c, ptr %p, double %d) {
  %low = zext i32 %x to i64
  %high = zext i32 %y to i64
  %shifted = shl nuw i64 %high, 32
  %both = or i64 %low, %shifted
  %r1 = lshr i64 %both, 32 ; is i64 %high
  %r2 = and i64 %both, 4294967295 ; is i64 %low
  %r3 = and i64 %both, -4294967296 ; is i64 %shifted
  and i64 %both, 8589934591
  and i64 %both, 2147483647
  lshr i64 %both, 31
  ashr i64 %both, 32
  %overlapping = shl nuw i64 %high, 31
  %mixed = or i64 %overlapping, %low
  lshr i64 %mixed, 31
  %lossy = shl i64 %high, 40
  %cut = or i64 %lossy, %low
  lshr i64 %cut, 40
  ret void
}
define void @packed_fields_inlined(i32 %x, i32 %y, i1 %c, ptr %p, double %d) {
  call void @packed_fields(i32 %x, i32 %y, i1 %c, ptr %p, double %d) ; cost 50
  ret void
}

define void @bits(i32 %x, i32 %y, i1 %c, ptr %p, double %d) {
  %r1 = and i32 %x, %x ; is i32 %x
  %r2 = and i32 -1, %x ; is i32 %x
  %r3 = and i32 %x, 0 ; is i32 0
  %r4 = or i32 %x, 0 ; is i32 %x
  %r5 = or i32 %x, -1 ; is i32 -1
  %r6 = xor i32 %x, 0 ; is i32 %x
  %r7 = xor i32 %x, %x ; is i32 0
  %not = xor i32 %x, -1
  %r8 = and i32 %x, %not ; is i32 0
  %r9 = or i32 %not, %x ; is i32 -1
  %r10 = xor i32 -1, %not ; is i32 %x
  %either = or i32 %x, %y
  %r11 = and i32 %either, %x ; is i32 %x
  %r12 = and i32 %y, %either ; is i32 %y
  %r13 = or i32 %y, %either ; is i32 %either
  %up = shl i32 %x, 4
  %r14 = and i32 %up, -16 ; is i32 %up
  %down = lshr i32 %x, 28
  %r15 = and i32 %down, 15 ; is i32 %down
  %choice = select i1 %c, i32 1, i32 3
  %r16 = and i32 %choice, 4 ; is i32 0
  %r17 = and i32 %choice, 7 ; is i32 %choice
  ret void
}
define void @bits_inlined(i32 %x, i32 %y, i1 %c, ptr %p, double %d) {
  call void @bits(i32 %x, i32 %y, i1 %c, ptr %p, double %d) ; cost 135
  ret void
}

define void @no_identities(i32 %x, i32 %y, i1 %c, ptr %p, double %d) {
  sub i32 0, %x
  %less = sub i32 %x, %y
  add i32 %less, %x
  sub i32 %y, %less
  %sum = add i32 %x, %y
  sub i32 %x, %sum
  %rounded = udiv i32 %x, %y
  mul i32 %rounded, %y
  %product = mul nuw i32 %x, %y
  sdiv i32 %product, %y
  %small = and i32 %x, 7
  udiv i32 %small, 7
  lshr i32 -1, %x
  shl i32 %x, 31
  %up = shl nsw i32 %x, 4
  lshr i32 %up, 4
  and i32 %up, -32
  %far = shl i32 %x, %y
  and i32 %far, -2
  %down = lshr i32 %x, 28
  and i32 %down, 7
  %flipped = xor i32 %x, 5
  and i32 %x, %flipped
  %choice = select i1 %c, i32 1, i32 3
  and i32 %choice, 2
  add i32 %choice, 2
  ret void
}
define void @no_identities_inlined(i32 %x, i32 %y, i1 %c, ptr %p, double %d) {
  call void @no_identities(i32 %x, i32 %y, i1 %c, ptr %p, double %d) ; cost 75
  ret void
}

define void @reals(i32 %x, i32 %y, i1 %c, ptr %p, double %d) {
  fadd double -0.0, %d
  fadd nsz double %d, 0.0
  fsub double %d, 0.0
  fmul double 1.0, %d
  fdiv double %d, 1.0
  fmul fast double %d, 0.0
  fadd double %d, 0x7FF8000000000000
  fdiv double 0x7FF8000000000000, %d
  fsub ninf double %d, 0x7FF0000000000000
  fmul nnan double undef, %d
  %negated = fneg double %d
  fneg double %negated
  ret void
}
define void @reals_inlined(i32 %x, i32 %y, i1 %c, ptr %p, double %d) {
  call void @reals(i32 %x, i32 %y, i1 %c, ptr %p, double %d) ; cost -50
  ret void
}

define void @no_real_identities(i32 %x, i32 %y, i1 %c, ptr %p, double %d) {
  fadd double %d, 0.0
  fsub double %d, -0.0
  fsub double 0.0, %d
  fadd double %d, 1.0
  fmul double %d, 2.0
  frem double %d, 1.0
  fmul nnan double %d, 0x7FF0000000000000
  fmul nsz double %d, 0.0
  fmul nnan double %d, 0.0
  fmul fast double %d, 3.0
  ret void
}
define void @no_real_identities_inlined(i32 %x, i32 %y, i1 %c, ptr %p, double %d) {
  call void @no_real_identities(i32 %x, i32 %y, i1 %c, ptr %p, double %d) ; cost -5
  ret void
}

define void @main(i32 %x, i32 %y, i1 %c, ptr %p, double %d) {
  call void @sums_inlined(i32 %x, i32 %y, i1 %c, ptr %p, double %d) ; cost -45
  call void @products_inlined(i32 %x, i32 %y, i1 %c, ptr %p, double %d) ; cost -35
  call void @shifts_inlined(i32 %x, i32 %y, i1 %c, ptr %p, double %d) ; cost -35
  call void @packed_fields_inlined(i32 %x, i32 %y, i1 %c, ptr %p, double %d) ; cost 5
  call void @bits_inlined(i32 %x, i32 %y, i1 %c, ptr %p, double %d) ; cost -30
  call void @no_identities_inlined(i32 %x, i32 %y, i1 %c, ptr %p, double %d) ; cost 75
  call void @reals_inlined(i32 %x, i32 %y, i1 %c, ptr %p, double %d) ; cost -50
  call void @no_real_identities_inlined(i32 %x, i32 %y, i1 %c, ptr %p, double %d) ; cost -5
  ret void
}
