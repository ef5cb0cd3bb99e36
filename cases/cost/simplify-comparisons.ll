; The comparisons that inlining decides. Each function is priced by itself, and again once it has
; been simplified by inlining.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

@global = dso_local global i8 0
@optional = extern_weak global i8
declare ptr @make()
declare dereferenceable(4) ptr @refer()

define void @ranges(i8 %x, i8 %y, i1 %c, ptr %p, ptr nonnull %q, ptr dereferenceable(1) %r) {
  %r1 = icmp sle i8 %x, %x ; is i1 true
  %r2 = icmp ugt i8 0, %x ; is i1 false
  %r3 = icmp ule i8 %x, -1 ; is i1 true
  %r4 = icmp sge i8 %x, -128 ; is i1 true
  %r5 = icmp sgt i8 %x, 127 ; is i1 false
  %masked = and i8 %x, 12
  %r6 = icmp ult i8 %masked, 13 ; is i1 true
  %r7 = icmp sgt i8 %masked, -1 ; is i1 true
  %set = or i8 %x, 12
  %r8 = icmp uge i8 %set, 12 ; is i1 true
  %down = lshr i8 %x, 5
  %r9 = icmp ugt i8 %down, 7 ; is i1 false
  %signed_down = ashr i8 %x, 5
  %r10 = icmp slt i8 %signed_down, -4 ; is i1 false
  %r11 = icmp sle i8 %signed_down, 3 ; is i1 true
  %r12 = icmp eq i8 %signed_down, 4 ; is i1 false
  %r13 = icmp eq i8 %signed_down, -5 ; is i1 false
  %quotient = udiv i8 %x, 10
  %r14 = icmp ule i8 %quotient, 25 ; is i1 true
  %rest = urem i8 %x, 10
  %r15 = icmp ne i8 %rest, 10 ; is i1 true
  %signed_rest = srem i8 %x, 10
  %r16 = icmp sgt i8 %signed_rest, -10 ; is i1 true
  %r17 = icmp slt i8 %signed_rest, 10 ; is i1 true
  %sum = add nuw i8 %x, 10
  %r18 = icmp ult i8 %sum, 10 ; is i1 false
  %wide = zext i8 %x to i32
  %r19 = icmp slt i32 %wide, 256 ; is i1 true
  %signed_wide = sext i8 %x to i32
  %r20 = icmp sgt i32 %signed_wide, -129 ; is i1 true
  %count = call i8 @llvm.ctpop.i8(i8 %x)
  %r21 = icmp ule i8 %count, 8 ; is i1 true
  %next = add i8 %x, 1
  %r22 = icmp eq i8 %next, %x ; is i1 false
  %r23 = icmp ne i8 %x, %next ; is i1 true
  ret void
}
define void @ranges_inlined(i8 %x, i8 %y, i1 %c, ptr %p, ptr nonnull %q, ptr dereferenceable(1) %r) {
  call void @ranges(i8 %x, i8 %y, i1 %c, ptr %p, ptr %q, ptr %r) ; cost 460
  ret void
}

define void @edges_of_ranges(i8 %x, i8 %y, i1 %c, ptr %p, ptr nonnull %q, ptr dereferenceable(1) %r) {
  icmp ule i8 %x, -2
  icmp sge i8 %x, -127
  icmp slt i8 %x, 0
  icmp eq i8 %x, 0
  %masked = and i8 %x, 12
  icmp ult i8 %masked, 12
  %down = lshr i8 %x, 5
  icmp ugt i8 %down, 6
  %signed_down = ashr i8 %x, 5
  icmp eq i8 %signed_down, -4
  icmp eq i8 %signed_down, 3
  icmp ult i8 %signed_down, 100
  %quotient = udiv i8 %x, 10
  icmp ult i8 %quotient, 25
  %rest = urem i8 %x, 10
  icmp ne i8 %rest, 9
  %signed_rest = srem i8 %x, 10
  icmp sgt i8 %signed_rest, -9
  icmp slt i8 %signed_rest, 9
  %sum = add i8 %x, 10
  icmp ult i8 %sum, 10
  icmp eq i8 %sum, 0
  %any_sum = add i8 %x, %y
  icmp eq i8 %any_sum, %x
  ret void
}
define void @edges_of_ranges_inlined(i8 %x, i8 %y, i1 %c, ptr %p, ptr nonnull %q, ptr dereferenceable(1) %r) {
  call void @edges_of_ranges(i8 %x, i8 %y, i1 %c, ptr %p, ptr %q, ptr %r) ; cost 60
  ret void
}

define void @not_zero(i8 %x, i8 %y, i1 %c, ptr %p, ptr nonnull %q, ptr dereferenceable(1) %r) {
  %slot = alloca i8
  %r1 = icmp eq ptr %slot, null ; is i1 false
  %r2 = icmp eq ptr null, %q ; is i1 false
  %r3 = icmp ugt ptr %r, null ; is i1 true
  %loaded = load ptr, ptr %p, !nonnull !{}
  %r4 = icmp ne ptr %loaded, null ; is i1 true
  %made = call nonnull ptr @make()
  %r5 = icmp ne ptr %made, null ; is i1 true
  %referred = call ptr @refer()
  %r6 = icmp ne ptr %referred, null ; is i1 true
  %field = getelementptr inbounds i8, ptr %p, i64 4
  %r7 = icmp ne ptr %field, null ; is i1 true
  %element = getelementptr inbounds i8, ptr %q, i8 %x
  %r8 = icmp ne ptr %element, null ; is i1 true
  %chosen = select i1 %c, ptr @global, ptr %q
  %beyond = getelementptr nuw i8, ptr %chosen, i8 %x
  %r9 = icmp ne ptr %beyond, null ; is i1 true
  %odd = or i8 %x, 1
  %wide = sext i8 %odd to i32
  %r10 = icmp ne i32 %wide, 0 ; is i1 true
  %sum = add nuw i8 %odd, %y
  %r11 = icmp ne i8 %sum, 0 ; is i1 true
  ret void
}
define void @not_zero_inlined(i8 %x, i8 %y, i1 %c, ptr %p, ptr nonnull %q, ptr dereferenceable(1) %r) {
  call void @not_zero(i8 %x, i8 %y, i1 %c, ptr %p, ptr %q, ptr %r) ; cost 250
  ret void
}

define void @may_be_zero(i8 %x, i8 %y, i1 %c, ptr %p, ptr nonnull %q, ptr dereferenceable(1) %r) {
  icmp eq ptr %p, null
  %loaded = load ptr, ptr %p
  icmp eq ptr %loaded, null
  %made = call ptr @make()
  icmp eq ptr %made, null
  %loose = getelementptr i8, ptr %p, i64 4
  icmp eq ptr %loose, null
  %element = getelementptr inbounds i8, ptr %p, i8 %x
  icmp eq ptr %element, null
  %chosen = select i1 %c, ptr @optional, ptr %q
  icmp eq ptr %chosen, null
  %either = or i8 %x, %y
  icmp eq i8 %either, 0
  ret void
}
define void @may_be_zero_inlined(i8 %x, i8 %y, i1 %c, ptr %p, ptr nonnull %q, ptr dereferenceable(1) %r) {
  call void @may_be_zero(i8 %x, i8 %y, i1 %c, ptr %p, ptr %q, ptr %r) ; cost 20
  ret void
}

define void @objects(i8 %x, i8 %y, i1 %c, ptr %p, ptr nonnull %q, ptr dereferenceable(1) %r) {
  %first = alloca [2 x i8]
  %second = alloca i8, i32 1
  %inside = getelementptr inbounds i8, ptr %first, i64 1
  %past = getelementptr inbounds i8, ptr %inside, i64 1
  %r1 = icmp eq ptr %inside, %second ; is i1 false
  %r2 = icmp ne ptr %first, @global ; is i1 true
  %r3 = icmp ult ptr %inside, %past ; is i1 true
  %before = getelementptr i8, ptr %second, i64 -1
  %r5 = icmp eq ptr %before, %first ; is i1 false
  %loose = getelementptr i8, ptr %p, i64 4
  %r4 = icmp eq ptr %loose, %p ; is i1 false
  icmp ult ptr %p, %loose
  icmp ult ptr %first, %second
  icmp eq ptr %past, %second
  icmp eq ptr %second, %p
  ret void
}
define void @objects_inlined(i8 %x, i8 %y, i1 %c, ptr %p, ptr nonnull %q, ptr dereferenceable(1) %r) {
  call void @objects(i8 %x, i8 %y, i1 %c, ptr %p, ptr %q, ptr %r) ; cost 70
  ret void
}

define void @conditions(i8 %x, i8 %y, i1 %c, ptr %p, ptr nonnull %q, ptr dereferenceable(1) %r) {
  %r1 = icmp ne i1 %c, false ; is i1 %c
  %wide = zext i1 %c to i8
  %r2 = icmp eq i8 %wide, 1 ; is i1 %c
  icmp eq i8 %wide, 0
  %not = xor i1 %c, true
  %r3 = icmp eq i1 %not, false ; is i1 %c
  %chosen = select i1 %c, i8 3, i8 5
  %r4 = icmp eq i8 %chosen, 3 ; is i1 %c
  %r5 = icmp eq i8 %chosen, 4 ; is i1 false
  icmp eq i8 %chosen, 5
  %r10 = icmp ult i8 2, %chosen ; is i1 true
  icmp eq i8 %x, undef
  %small = icmp ult i8 %x, 5
  %medium = icmp ult i8 %x, 9
  %large = icmp ugt i8 %x, 8
  %r6 = and i1 %small, %medium ; is i1 %small
  %r7 = or i1 %small, %medium ; is i1 %medium
  %r8 = and i1 %large, %small ; is i1 false
  %r9 = or i1 %large, %medium ; is i1 true
  or i1 %small, %large
  ret void
}
define void @conditions_inlined(i8 %x, i8 %y, i1 %c, ptr %p, ptr nonnull %q, ptr dereferenceable(1) %r) {
  call void @conditions(i8 %x, i8 %y, i1 %c, ptr %p, ptr %q, ptr %r) ; cost 140
  ret void
}

define void @guards(i8 %x, i8 %y, i1 %c, ptr %p, ptr nonnull %q, ptr dereferenceable(1) %r) {
entry:
  %less = icmp slt i8 %x, %y
  br i1 %less, label %if_less, label %bounded
if_less:
  %r1 = icmp sgt i8 %y, %x ; is i1 true
  %r2 = icmp eq i8 %x, %y ; is i1 false
  %r9 = icmp sle i8 %x, %y ; is i1 true
  icmp ult i8 %x, %y
  %r3 = select i1 %less, i8 %x, i8 %y ; is i8 %x
  br label %bounded
bounded:
  icmp sge i8 %x, %y
  %above = icmp sgt i8 %x, 3
  %below = icmp ult i8 %y, 7
  %both = select i1 %above, i1 %below, i1 false
  br i1 %both, label %if_both, label %outside
if_both:
  %r4 = icmp sge i8 %x, 4 ; is i1 true
  icmp sgt i8 %x, 4
  %r5 = icmp ugt i8 %y, 6 ; is i1 false
  icmp ult i8 %y, 6
  ret void
outside:
  %negative = icmp sle i8 %x, -3
  %large = icmp ule i8 %y, 20
  %either = or i1 %negative, %large
  br i1 %either, label %end, label %if_neither
if_neither:
  %r6 = icmp sgt i8 %x, -3 ; is i1 true
  %r7 = icmp ult i8 %y, 21 ; is i1 false
  icmp ult i8 %y, 22
  %under = icmp slt i8 %x, 50
  br i1 %under, label %if_under, label %end
if_under:
  %r8 = icmp sgt i8 %x, 49 ; is i1 false
  icmp sgt i8 %x, 48
  br label %end
end:
  ret void
}
define void @guards_inlined(i8 %x, i8 %y, i1 %c, ptr %p, ptr nonnull %q, ptr dereferenceable(1) %r) {
  call void @guards(i8 %x, i8 %y, i1 %c, ptr %p, ptr %q, ptr %r) ; cost 215
  ret void
}

define void @phis(i8 %x, i8 %y, i1 %c, ptr %p, ptr nonnull %q, ptr dereferenceable(1) %r) {
entry:
  br label %loop
loop:
  %count = phi i8 [ 0, %entry ], [ %next, %loop ]
  %wrapping = phi i8 [ 0, %entry ], [ %wrapped, %loop ]
  %small = phi i8 [ 1, %entry ], [ 2, %loop ]
  %pointer = phi ptr [ %q, %entry ], [ %r, %loop ]
  %next = add nsw i8 %count, 1
  %wrapped = add i8 %wrapping, 1
  %r1 = icmp slt i8 %count, 0 ; is i1 false
  icmp slt i8 %wrapping, 0
  %r2 = icmp ult i8 %small, 3 ; is i1 true
  icmp ult i8 %small, 2
  %r3 = and i8 %small, 4 ; is i8 0
  and i8 %small, 2
  %element = getelementptr inbounds i8, ptr %pointer, i8 %x
  %r4 = icmp eq ptr %element, null ; is i1 false
  br i1 %c, label %loop, label %end
end:
  ret void
}
define void @phis_inlined(i8 %x, i8 %y, i1 %c, ptr %p, ptr nonnull %q, ptr dereferenceable(1) %r) {
  call void @phis(i8 %x, i8 %y, i1 %c, ptr %p, ptr %q, ptr %r) ; cost 30
  ret void
}

define void @main(i8 %x, i8 %y, i1 %c, ptr %p, ptr nonnull %q, ptr dereferenceable(1) %r) {
  call void @ranges_inlined(i8 %x, i8 %y, i1 %c, ptr %p, ptr %q, ptr %r) ; cost 0
  call void @edges_of_ranges_inlined(i8 %x, i8 %y, i1 %c, ptr %p, ptr %q, ptr %r) ; cost 60
  call void @not_zero_inlined(i8 %x, i8 %y, i1 %c, ptr %p, ptr %q, ptr %r) ; cost 25
  call void @may_be_zero_inlined(i8 %x, i8 %y, i1 %c, ptr %p, ptr %q, ptr %r) ; cost 20
  call void @objects_inlined(i8 %x, i8 %y, i1 %c, ptr %p, ptr %q, ptr %r) ; cost -30
  call void @conditions_inlined(i8 %x, i8 %y, i1 %c, ptr %p, ptr %q, ptr %r) ; cost -15
  call void @guards_inlined(i8 %x, i8 %y, i1 %c, ptr %p, ptr %q, ptr %r) ; cost 30
  call void @phis_inlined(i8 %x, i8 %y, i1 %c, ptr %p, ptr %q, ptr %r) ; cost -30
  ret void
}
