; The probes at function granularity, for each kind of function and call.
;
; RUN: %instrument %s | FileCheck %s
; RUN: %instrument %s | %instrument | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

; CHECK: @__footfall_cursor_v1 = external thread_local(initialexec) global ptr

; A private leaf is counted and timed by its callers.
; CHECK-LABEL: define internal i32 @leaf(
; CHECK-NEXT: ret i32 %x
define internal i32 @leaf(i32 %x) {
  ret i32 %x
}

; A private function finds its node, and need not put the cursor back.
; CHECK-LABEL: define internal void @private(
; CHECK-NEXT: [[SLOT:%.*]] = load volatile ptr, ptr @__footfall_cursor_v1
; CHECK-NEXT: [[CHILD:%.*]] = load volatile ptr, ptr [[SLOT]]
; CHECK: icmp ne ptr {{.*}}@__footfall_unit
; CHECK: asm sideeffect "call *__footfall_enter_v1@GOTPCREL(%rip)", "={r11},0,~
; CHECK: %footfall.node = phi ptr [ [[CHILD]],
; CHECK-NEXT: [[SITE:%.*]] = getelementptr i8, ptr %footfall.node, i64 64
; CHECK: add i64 {{.*}}, 1
; CHECK: store volatile ptr [[SITE]], ptr @__footfall_cursor_v1
; CHECK-NEXT: call i32 @leaf(
; CHECK-NEXT: store volatile ptr %footfall.node, ptr @__footfall_cursor_v1
; CHECK-NEXT: store i32
; CHECK-NEXT: ret void
define internal void @private(ptr %out) {
  %value = call i32 @leaf(i32 1)
  store i32 %value, ptr %out
  ret void
}

; A public one counts its own entries and leaves the cursor as it found it. Its
; allocas stay in the entry block, and back-to-back calls share a store.
; CHECK-LABEL: define void @public(
; CHECK-NEXT: %early = alloca
; CHECK-NEXT: %late = alloca
; CHECK-NEXT: [[SLOT:%.*]] = load volatile ptr, ptr @__footfall_cursor_v1
; CHECK: asm sideeffect "call *__footfall_enter_v1{{.*}} ptr @public,
; CHECK: getelementptr i8, ptr %footfall.node, i64 8
; CHECK: call void @private(ptr %early)
; CHECK-NEXT: getelementptr i8, ptr %footfall.node, i64 80
; CHECK: call void @private(ptr %late)
; CHECK-NEXT: store volatile ptr [[SLOT]], ptr @__footfall_cursor_v1
; CHECK-NEXT: ret void
define void @public() {
  %early = alloca i32
  call void @private(ptr %early)
  %late = alloca i32
  call void @private(ptr %late)
  ret void
}

; CHECK-LABEL: define void @indirect(
; CHECK: icmp ne ptr {{.*}}, %target
; CHECK: asm sideeffect "call *__footfall_dispatch_v1{{.*}} ptr %target)
; CHECK: call void %target()
define void @indirect(ptr %target) {
  call void %target()
  ret void
}

; Only a copy that the code generator cannot expand is a call.
; CHECK-LABEL: define void @copies(
; CHECK: store volatile ptr %footfall.node, ptr @__footfall_cursor_v1
; CHECK: call void @llvm.memcpy{{.*}} i64 16,
; CHECK-NEXT: getelementptr i8, ptr %footfall.node, i64 64
; CHECK: call void @llvm.memcpy{{.*}} i64 %size,
define void @copies(ptr %to, ptr %from, i64 %size) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %size, i1 false)
  ret void
}

; CHECK-LABEL: define void @naked(
; CHECK-NEXT: call void asm sideeffect "ret"
define void @naked() naked {
  call void asm sideeffect "ret", ""()
  unreachable
}
