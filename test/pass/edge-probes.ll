; Counters go only where the spanning tree and the call sites leave a count open.
; They are at negative offsets from the node. The only other such offset is on
; entry, from the node's key to its start.
;
; RUN: %instrument -footfall-blocks %s | FileCheck %s --implicit-check-not='i64 -'

target triple = "x86_64-pc-linux-gnu"

declare void @work()
declare i32 @personality(...)

; One counter, on the cold side.
; CHECK-LABEL: define void @diamond(
; CHECK: getelementptr i8, ptr %{{[0-9]+}}, i64 -16
; CHECK: cold:
; CHECK: getelementptr i8, ptr %footfall.node, i64 -8
; CHECK: done:
define void @diamond(i1 %which, ptr %out) {
  br i1 %which, label %hot, label %cold, !prof !{!"branch_weights", i32 99, i32 1}
hot:
  store i32 1, ptr %out
  br label %done
cold:
  store i32 2, ptr %out
  br label %done
done:
  ret void
}

; The second call's count says how often the first returned. Only the last return
; needs a counter.
; CHECK-LABEL: define void @calls(
; CHECK: getelementptr i8, ptr %{{[0-9]+}}, i64 -16
; CHECK-COUNT-3: call void @work()
; CHECK: getelementptr i8, ptr %footfall.node, i64 -8
define void @calls() {
  call void @work()
  call void @work()
  call void @work()
  ret void
}

; Two edges lead to one landing pad, and neither can be split.
; CHECK-LABEL: define void @unwinds(
; CHECK: getelementptr i8, ptr %{{[0-9]+}}, i64 -16
; CHECK: done:
; CHECK: getelementptr i8, ptr %footfall.node, i64 -8
; CHECK: landingpad
; CHECK: getelementptr i8, ptr %footfall.node, i64 -16
; CHECK: resume
define void @unwinds() personality ptr @personality {
  invoke void @work() to label %next unwind label %pad
next:
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}
