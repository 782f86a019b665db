// The search for pointers, alone: each is in one place only. It says when it
// cannot be sure.
//
// REQUIRES: pagemap
// RUN: %scratch
// RUN: clang++ -std=c++20 -O2 -pthread -Wl,-z,now %s -o prog \
// RUN:   %top/runtime/MemoryScan.cpp %top/runtime/ProcFs.cpp %top/runtime/System.cpp
// RUN: ./prog | FileCheck %s --match-full-lines
//
// CHECK: sure: global heap protected shared jump-buffer register
// CHECK-NEXT: too much work: unsure
// CHECK-NEXT: with a shared file: unsure
// CHECK-NEXT: without it: sure
// CHECK-NEXT: with a thread: unsure

#include "../../../runtime/MemoryScan.h"

#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace footfall::rt;

enum Place { Global = 1, Heap, Protected, Shared, Jump, Register, Nowhere };
const char *const Names[] = {"",       "global",      "heap",     "protected",
                             "shared", "jump-buffer", "register", "nowhere"};
constexpr uint64_t Begin = 0x123400000000, Size = 4096, Plenty = 1 << 20;

struct Places final : PointerSink {
  void putPointer(uint64_t Address) override {
    if (Address - Begin <= Nowhere)
      Found[Address - Begin] = true;
  }
  bool Found[Nowhere + 1] = {};
} Seen;

volatile uint64_t InGlobal;
jmp_buf InJump;

volatile uint64_t *map(int Flags, int Fd = -1) {
  return static_cast<uint64_t *>(
      mmap(nullptr, Size, PROT_READ | PROT_WRITE, Flags, Fd, 0));
}

extern "C" bool search(uint64_t MostPages) {
  return findPointers(Begin, Size, MostPages, Seen);
}

[[gnu::naked]] void saveWithRbp(jmp_buf, uint64_t) {
  asm("push %rbp; mov %rsi, %rbp; xor %esi, %esi; call _setjmp; pop %rbp; ret");
}

[[gnu::naked]] bool searchWithR15(uint64_t, uint64_t) {
  asm("push %r15; mov %rsi, %r15; xor %esi, %esi; call search; pop %r15; ret");
}

void say(const char *When, bool IsSure) {
  printf("%s: %s\n", When, IsSure ? "sure" : "unsure");
}

int main() {
  InGlobal = Begin + Global;
  *new volatile uint64_t = Begin + Heap;
  volatile uint64_t *Page = map(MAP_PRIVATE | MAP_ANONYMOUS);
  *Page = Begin + Protected;
  mprotect(const_cast<uint64_t *>(Page), Size, PROT_NONE);
  Page = map(MAP_SHARED | MAP_ANONYMOUS);
  *Page = Begin + Shared;
  // As in a child, it is not in the page tables.
  madvise(const_cast<uint64_t *>(Page), Size, MADV_DONTNEED);
  saveWithRbp(InJump, Begin + Jump);

  printf(searchWithR15(Plenty, Begin + Register) ? "sure:" : "unsure:");
  for (int I = Global; I <= Nowhere; ++I)
    if (Seen.Found[I])
      printf(" %s", Names[I]);
  puts("");

  say("too much work", search(10));
  Page = map(MAP_SHARED, open("shared", O_RDWR | O_CREAT, 0600));
  say("with a shared file", search(Plenty));
  munmap(const_cast<uint64_t *>(Page), Size);
  say("without it", search(Plenty));
  pthread_t Thread;
  pthread_create(
      &Thread, nullptr, [](void *) -> void * { return sleep(60), nullptr; },
      nullptr);
  say("with a thread", search(Plenty));
}
