; Tail calls are still jumps in the machine code, also behind a merged return.
;
; RUN: %instrument %s | llc -O2 | FileCheck %s
; RUN: %instrument -footfall-blocks %s | llc -O2 | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

declare i32 @first(i32)
declare i32 @second(i32)
declare void @forwarded(ptr, ...)

; CHECK-LABEL: merged:
; CHECK-DAG: jmp first@PLT
; CHECK-DAG: jmp second@PLT
; CHECK: .Lfunc_end
define i32 @merged(i1 %which, i32 %x) {
  br i1 %which, label %a, label %b
a:
  %ra = tail call i32 @first(i32 %x)
  br label %done
b:
  %rb = tail call i32 @second(i32 %x)
  br label %done
done:
  %result = phi i32 [ %ra, %a ], [ %rb, %b ]
  ret i32 %result
}

; CHECK-LABEL: thunk:
; CHECK-NOT: callq forwarded
; CHECK: jmp forwarded@PLT
; CHECK-NOT: callq forwarded
define void @thunk(ptr %this, ...) "thunk" {
  musttail call void (ptr, ...) @forwarded(ptr %this, ...)
  ret void
}
