; The typed pointers and numbered values of older compilers cost what their modern forms do.
; RUN: %check-costs

target triple = "x86_64-unknown-linux-gnu"

%Node = type { %Node*, %Key, void (%Node*)* }
%Word = type { i16 }
%Key = type { %Word }
%Hidden = type opaque
@head = global %Node zeroinitializer
declare void @take(i8*, %Hidden*)

define void (%Node*)* @visit(%Node* nocapture readonly align 8 %0, i64 "tag"="x" %1) {
  %3 = getelementptr inbounds %Node, %Node* %0, i64 0, i32 2
  %4 = load void (%Node*)*, void (%Node*)** %3, align 8
  getelementptr %Key, %Key* null, i64 %1
  %6 = bitcast %Node* %0 to i8*
  br label %7
  call void @take(i8* bitcast (%Node* @head to i8*), %Hidden* null)
  call void bitcast (void (i8*, %Hidden*)* @take to void (i32*, i32*)*)(i32* null, i32* null)
  br label %"the end"
"the end":
  ret void (%Node*)* %4
}

define void @main(i64 %n) {
  %slot = alloca %Node
  call void (%Node*)* @visit(%Node* %slot, i64 %n) ; cost 40
  ret void
}
