; The probes at function granularity, for each kind of function and call.
;
; RUN: %instrument %s | FileCheck %s
; RUN: %instrument %s | %instrument | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

; CHECK: @__footfall_cursor_v2 = external thread_local(initialexec) global ptr

declare void @work()
declare void @fail() noreturn
declare void @free(ptr)

; A private leaf counts in the slot that it is given, and needs no node.
; CHECK-LABEL: define internal i32 @leaf(i32 %x, ptr nest %0)
; CHECK-NEXT: [[COUNT:%.*]] = getelementptr i8, ptr %0, i64 8
; CHECK-NEXT: load volatile i64, ptr [[COUNT]]
; CHECK-NEXT: add i64 {{.*}}, 1
; CHECK-NEXT: store volatile i64 {{.*}}, ptr [[COUNT]]
; CHECK-NEXT: ret i32 %x
define internal i32 @leaf(i32 %x) {
  ret i32 %x
}

; Unoptimised, it keeps its parameters and has no probe.
; CHECK-LABEL: define internal void @unoptimised()
; CHECK-NEXT: ret void
define internal void @unoptimised() noinline optnone {
  ret void
}

; A private function finds its node only on the way to a call, and need not put
; the cursor back.
; CHECK-LABEL: define internal void @private(ptr %out, ptr nest %0)
; CHECK-NOT: @__footfall_
; CHECK: calls:
; CHECK-NEXT: [[DISTANCE:%.*]] = load volatile i64, ptr %0
; CHECK-NEXT: [[KEY:%.*]] = getelementptr i8, ptr %0, i64 [[DISTANCE]]
; CHECK-NEXT: [[CHILD:%.*]] = getelementptr i8, ptr [[KEY]], i64 -16
; CHECK-NEXT: load ptr, ptr [[KEY]]
; CHECK: icmp ne ptr {{.*}}@__footfall_unit
; CHECK: asm sideeffect "call *__footfall_enter_v2@GOTPCREL(%rip)", "={r11},0,{r10},~
; CHECK: %footfall.node = phi ptr [ [[CHILD]],
; CHECK-NEXT: [[SITE:%.*]] = call ptr asm sideeffect "lea 64($1), $0", "=r,r"(ptr %footfall.node)
; CHECK-NEXT: store volatile ptr [[SITE]], ptr @__footfall_cursor_v2
; CHECK-NEXT: call i32 @leaf(i32 1, ptr nest [[SITE]])
; CHECK-NEXT: store volatile ptr %footfall.node, ptr @__footfall_cursor_v2
; CHECK-NEXT: store i32
; CHECK-NOT: @__footfall_
; CHECK: ret void
define internal void @private(ptr %out) {
  %none = icmp eq ptr %out, null
  br i1 %none, label %done, label %calls
calls:
  %value = call i32 @leaf(i32 1)
  store i32 %value, ptr %out
  br label %done
done:
  ret void
}

; This could be a signal handler, so it counts its own entries and leaves the
; cursor as it found it. Its allocas stay in the entry block, and back-to-back
; calls share a store.
; CHECK-LABEL: define dso_local void @public(
; CHECK-NEXT: %early = alloca
; CHECK-NEXT: %late = alloca
; CHECK-NEXT: [[SLOT:%.*]] = load volatile ptr, ptr @__footfall_cursor_v2
; CHECK: asm sideeffect "call *__footfall_enter_v2{{.*}} ptr @public)
; CHECK: getelementptr i8, ptr %footfall.node, i64 8
; CHECK: call void @private(ptr %early,
; CHECK-NEXT: "lea 80($1), $0"
; CHECK: call void @private(ptr %late,
; CHECK: call void @unoptimised()
; CHECK-NEXT: store volatile ptr [[SLOT]], ptr @__footfall_cursor_v2
; CHECK-NEXT: ret void
define dso_local void @public() {
  %early = alloca i32
  call void @private(ptr %early)
  %late = alloca i32
  call void @private(ptr %late)
  call void @unoptimised()
  ret void
}

; A public leaf does the same, although it could not be a handler.
; CHECK-LABEL: define dso_local void @method(
; CHECK-NEXT: [[SLOT:%.*]] = load volatile ptr, ptr @__footfall_cursor_v2
; CHECK: asm sideeffect "call *__footfall_enter_v2{{.*}} ptr @method)
; CHECK: %footfall.node = phi ptr
; CHECK-NEXT: store volatile ptr %footfall.node, ptr @__footfall_cursor_v2
; CHECK-NEXT: [[COUNT:%.*]] = getelementptr i8, ptr %footfall.node, i64 8
; CHECK-NEXT: load volatile i64, ptr [[COUNT]]
; CHECK-NEXT: add i64 {{.*}}, 1
; CHECK-NEXT: store volatile i64 {{.*}}, ptr [[COUNT]]
; CHECK-NEXT: store i32
; CHECK-NEXT: store volatile ptr [[SLOT]], ptr @__footfall_cursor_v2
; CHECK-NEXT: ret void
define dso_local void @method(ptr %this) {
  store i32 0, ptr %this
  ret void
}

; Only a call in a loop reads its table in line.
; CHECK-LABEL: define void @indirect(
; CHECK-NOT: i64 6{{$}}
; CHECK: icmp ne ptr {{.*}}, %target
; CHECK: asm sideeffect "call *__footfall_dispatch_v2{{.*}} ptr %target)
; CHECK: call i1 %target()
; CHECK: getelementptr i8, ptr {{.*}}, i64 6{{$}}
; CHECK-NEXT: load i16
; CHECK: icmp ne ptr {{.*}}, %target
; CHECK: call i1 %target()
define void @indirect(ptr %target) {
  call i1 %target()
  br label %loop
loop:
  %again = call i1 %target()
  br i1 %again, label %loop, label %done
done:
  ret void
}

; A rare site calls the runtime, and its slot comes after the others.
; CHECK-LABEL: define void @checks(
; CHECK: bad:
; CHECK-NEXT: asm sideeffect "mov $$1, %al\0Acall *__footfall_call_${1:V}_v2
; CHECK-NEXT: call void @fail()
; CHECK: good:
; CHECK-NEXT: "lea 64($1), $0"
define void @checks(i1 %ok) {
  br i1 %ok, label %good, label %bad
bad:
  call void @fail()
  unreachable
good:
  call void @work()
  ret void
}

; The cases of a large switch are not rare.
; CHECK-LABEL: define void @interprets(
; CHECK-NOT: __footfall_call_
; CHECK: ret void
define void @interprets(i8 %op) {
  switch i8 %op, label %l [
    i8 0, label %a  i8 1, label %b  i8 2, label %c  i8 3, label %d
    i8 4, label %e  i8 5, label %f  i8 6, label %g  i8 7, label %h
    i8 8, label %i  i8 9, label %j  i8 10, label %k
  ]
a: call void @work() br label %done
b: call void @work() br label %done
c: call void @work() br label %done
d: call void @work() br label %done
e: call void @work() br label %done
f: call void @work() br label %done
g: call void @work() br label %done
h: call void @work() br label %done
i: call void @work() br label %done
j: call void @work() br label %done
k: call void @work() br label %done
l: call void @work() br label %done
done:
  ret void
}

; Only a copy that the code generator cannot expand is a call.
; CHECK-LABEL: define void @copies(
; CHECK: store volatile ptr %footfall.node, ptr @__footfall_cursor_v2
; CHECK: call void @llvm.memcpy{{.*}} i64 16,
; CHECK-NEXT: "lea 64($1), $0"
; CHECK: call ptr @memcpy(ptr %to, ptr %from, i64 %size)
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

; Three calls to a library function share a stub.
; CHECK-LABEL: define void @frees(
; CHECK-COUNT-3: call void @free.footfall(ptr {{%.}}, ptr nest
; CHECK: define internal void @free.footfall(
; CHECK-NEXT: incq 8(%r10){{.*}}jmp *free@GOTPCREL(%rip)
define void @frees(ptr %a, ptr %b, ptr %c) {
  call void @free(ptr %a)
  call void @free(ptr %b)
  call void @free(ptr %c)
  ret void
}
