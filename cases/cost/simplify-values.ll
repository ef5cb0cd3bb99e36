; The selects, casts, members and phis that inlining sees through. Each function is priced by
; itself, and again once it has been simplified by inlining.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

define void @selects(i8 %x, i8 noundef %y, i1 %c, ptr %p) {
  %r1 = select i1 true, i8 %x, i8 %y ; is i8 %x
  %r2 = select i1 false, i8 %x, i8 %y ; is i8 %y
  %r3 = select i1 %c, i8 %x, i8 %x ; is i8 %x
  %r4 = select i1 %c, i8 %x, i8 poison ; is i8 %x
  %r5 = select i1 %c, i8 poison, i8 %y ; is i8 %y
  %r6 = select i1 %c, i1 true, i1 false ; is i1 %c
  %r7 = select i1 %c, i1 %c, i1 false ; is i1 %c
  %r8 = select i1 %c, i1 true, i1 %c ; is i1 %c
  %same = icmp eq i8 %x, %y
  %r9 = select i1 %same, i8 %x, i8 %y ; is i8 %y
  %other = icmp ne i8 %x, %y
  %r10 = select i1 %other, i8 %x, i8 %y ; is i8 %x
  %less = icmp ult i8 %x, %y
  select i1 %less, i8 %x, i8 %y
  select i1 %same, i8 %x, i8 3
  select i1 %c, i8 1, i8 0
  select i1 %c, i1 true, i1 %less
  select i1 %c, i1 %less, i1 false
  ret void
}
define void @selects_inlined(i8 %x, i8 noundef %y, i1 %c, ptr %p) {
  call void @selects(i8 %x, i8 noundef %y, i1 %c, ptr %p) ; cost 190
  ret void
}

define void @casts(i8 %x, i8 noundef %y, i1 %c, ptr %p) {
  %r1 = bitcast i8 %x to i8 ; is i8 %x
  %wide = zext i8 %x to i32
  %r2 = trunc i32 %wide to i8 ; is i8 %x
  %signed = sext i8 %x to i64
  %r3 = trunc i64 %signed to i8 ; is i8 %x
  %real = bitcast i32 %wide to float
  %r4 = bitcast float %real to i32 ; is i32 %wide
  %double = fpext float %real to double
  fptrunc double %double to float
  %loaded = load ptr, ptr %p
  %address = ptrtoint ptr %loaded to i64
  %r5 = inttoptr i64 %address to ptr ; is ptr %loaded
  %pointer = inttoptr i64 %signed to ptr
  %r6 = ptrtoint ptr %pointer to i64 ; is i64 %signed
  %r7 = getelementptr [2 x i8], ptr %p, i64 0, i64 0 ; is ptr %p
  %short = ptrtoint ptr %p to i32
  %cut = inttoptr i32 %short to ptr
  icmp eq ptr %cut, %p
  %bit = trunc i8 %x to i1
  zext i1 %bit to i8
  %whole = fptosi float %real to i32
  sitofp i32 %whole to float
  ret void
}
define void @casts_inlined(i8 %x, i8 noundef %y, i1 %c, ptr %p) {
  call void @casts(i8 %x, i8 noundef %y, i1 %c, ptr %p) ; cost 105
  ret void
}

define void @members(i8 %x, i8 noundef %y, i1 %c, ptr %p) {
  %outer = insertvalue { i8, { i8, i8 } } poison, i8 %x, 0
  %inner = insertvalue { i8, { i8, i8 } } %outer, i8 %y, 1, 1
  %r1 = extractvalue { i8, { i8, i8 } } %inner, 0 ; is i8 %x
  %r2 = extractvalue { i8, { i8, i8 } } %inner, 1, 1 ; is i8 %y
  %part = extractvalue { i8, { i8, i8 } } %inner, 1
  %loaded = load { i8, { i8, i8 } }, ptr %p
  %kept = insertvalue { i8, { i8, i8 } } %loaded, i8 %x, 1, 0
  %replaced = insertvalue { i8, { i8, i8 } } %kept, { i8, i8 } %part, 1
  %hidden = extractvalue { i8, { i8, i8 } } %replaced, 1, 0
  icmp eq i8 %hidden, %x
  %first = extractvalue { i8, { i8, i8 } } %loaded, 0
  %last = extractvalue { i8, { i8, i8 } } %loaded, 1, 1
  insertvalue { i8, { i8, i8 } } %loaded, i8 %first, 0
  insertvalue { i8, { i8, i8 } } poison, i8 %last, 1, 1
  insertvalue { i8, { i8, i8 } } poison, i8 %first, 0
  insertvalue { i8, { i8, i8 } } %loaded, i8 poison, 0
  insertvalue { i8, { i8, i8 } } %loaded, i8 %last, 1, 0
  insertvalue { i8, { i8, i8 } } %loaded, i8 %last, 0
  insertvalue { i8, { i8, i8 } } %inner, i8 %first, 0
  insertvalue { i8, i8 } poison, i8 %first, 0
  ret void
}
define void @members_inlined(i8 %x, i8 noundef %y, i1 %c, ptr %p) {
  call void @members(i8 %x, i8 noundef %y, i1 %c, ptr %p) ; cost 50
  ret void
}

define void @extremes(i8 %x, i8 noundef %y, i1 %c, ptr %p) {
  %r1 = call i8 @llvm.smax.i8(i8 %x, i8 %x) ; is i8 %x
  %r2 = call i8 @llvm.umin.i8(i8 %x, i8 0) ; is i8 0
  %r3 = call i8 @llvm.umax.i8(i8 0, i8 %x) ; is i8 %x
  %r4 = call i8 @llvm.smin.i8(i8 %x, i8 127) ; is i8 %x
  %r5 = call i8 @llvm.smax.i8(i8 %x, i8 127) ; is i8 127
  call i8 @llvm.smax.i8(i8 %x, i8 0)
  call i8 @llvm.umax.i8(i8 %x, i8 %y)
  %r6 = call i1 @llvm.is.constant.i8(i8 3) ; is i1 true
  ret void
}
define void @extremes_inlined(i8 %x, i8 noundef %y, i1 %c, ptr %p) {
  call void @extremes(i8 %x, i8 noundef %y, i1 %c, ptr %p) ; cost 60
  ret void
}

define void @phis(i8 %x, i8 noundef %y, i1 %c, ptr %p) {
entry:
  %loaded = load i8, ptr %p
  br label %loop
loop:
  %same = phi i8 [ %loaded, %entry ], [ %same, %loop ]
  %argument = phi i8 [ undef, %entry ], [ %x, %loop ]
  %defined = phi i8 [ undef, %entry ], [ %y, %loop ]
  %poisoned = phi i8 [ poison, %entry ], [ %x, %loop ]
  %constant = phi i8 [ undef, %entry ], [ 3, %loop ]
  %previous = phi i8 [ undef, %entry ], [ %current, %loop ]
  %current = load i8, ptr %p
  icmp eq i8 %same, %loaded
  icmp eq i8 %argument, %x
  icmp eq i8 %defined, %y
  icmp eq i8 %poisoned, %x
  icmp eq i8 %constant, 3
  icmp eq i8 %previous, %current
  br i1 %c, label %loop, label %end
end:
  ret void
}
define void @phis_inlined(i8 %x, i8 noundef %y, i1 %c, ptr %p) {
  call void @phis(i8 %x, i8 noundef %y, i1 %c, ptr %p) ; cost -10
  ret void
}

define void @main(i8 %x, i8 noundef %y, i1 %c, ptr %p) {
  call void @selects_inlined(i8 %x, i8 noundef %y, i1 %c, ptr %p) ; cost -10
  call void @casts_inlined(i8 %x, i8 noundef %y, i1 %c, ptr %p) ; cost -5
  call void @members_inlined(i8 %x, i8 noundef %y, i1 %c, ptr %p) ; cost 0
  call void @extremes_inlined(i8 %x, i8 noundef %y, i1 %c, ptr %p) ; cost -40
  call void @phis_inlined(i8 %x, i8 noundef %y, i1 %c, ptr %p) ; cost -30
  ret void
}
