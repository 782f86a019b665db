// An interpreter for the part of classic BPF that seccomp(2) accepts. It sees a
// filter before the kernel has checked it, so it checks each step.

#include "system/Seccomp.h"
#include "system/System.h"

#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/wait.h>

namespace footfall::rt::seccomp {

/// Followed by its instructions. One that has none permits nothing.
struct Filter {
  Filter *Older;
  uint32_t Length;
  bool IsWithdrawn;
  const sock_filter *code() const {
    return reinterpret_cast<const sock_filter *>(this + 1);
  }
};

namespace {

/// It also stands in for one that there is no memory to copy.
Filter Strict;
bool ObeysStrict;

/// Acquire and release, for the instructions.
Filter *Newest;

uint32_t calculate(uint16_t Operation, uint32_t A, uint32_t B) {
  switch (Operation) {
  case BPF_ADD:
    return A + B;
  case BPF_SUB:
    return A - B;
  case BPF_MUL:
    return A * B;
  case BPF_DIV:
    return B ? A / B : 0;
  case BPF_AND:
    return A & B;
  case BPF_OR:
    return A | B;
  case BPF_XOR:
    return A ^ B;
  case BPF_LSH:
    return A << B % 32;
  case BPF_RSH:
    return A >> B % 32;
  default:
    return -A;
  }
}

bool holds(uint16_t Test, uint32_t A, uint32_t B) {
  return Test == BPF_JEQ   ? A == B
         : Test == BPF_JGT ? A > B
         : Test == BPF_JGE ? A >= B
                           : (A & B) != 0;
}

uint32_t run(const Filter &F, const seccomp_data &Call) {
  uint32_t A = 0, X = 0, Memory[BPF_MEMWORDS] = {};
  for (uint64_t At = 0; At < F.Length; ++At) {
    const sock_filter &I = F.code()[At];
    uint32_t Operand = BPF_SRC(I.code) == BPF_X ? X : I.k;
    uint32_t &Cell = Memory[I.k % BPF_MEMWORDS];
    uint32_t Loaded = BPF_MODE(I.code) == BPF_MEM   ? Cell
                      : BPF_MODE(I.code) == BPF_LEN ? sizeof(Call)
                                                    : I.k;
    switch (BPF_CLASS(I.code)) {
    case BPF_LD:
      A = Loaded;
      if (BPF_MODE(I.code) == BPF_ABS && I.k <= sizeof(Call) - sizeof(A))
        __builtin_memcpy(&A, reinterpret_cast<const char *>(&Call) + I.k,
                         sizeof(A));
      break;
    case BPF_LDX:
      X = Loaded;
      break;
    case BPF_ST:
    case BPF_STX:
      Cell = BPF_CLASS(I.code) == BPF_ST ? A : X;
      break;
    case BPF_ALU:
      A = calculate(BPF_OP(I.code), A, Operand);
      break;
    case BPF_JMP:
      At += BPF_OP(I.code) == BPF_JA            ? I.k
            : holds(BPF_OP(I.code), A, Operand) ? I.jt
                                                : I.jf;
      break;
    case BPF_RET:
      return BPF_RVAL(I.code) == BPF_A ? A : I.k;
    default:
      BPF_MISCOP(I.code) == BPF_TXA ? A = X : X = A;
    }
  }
  return SECCOMP_RET_KILL_THREAD;
}

bool allPermit(long Number, const long *Arguments) {
  for (const Filter *F = __atomic_load_n(&Newest, __ATOMIC_ACQUIRE); F;
       F = F->Older)
    if (!__atomic_load_n(&F->IsWithdrawn, __ATOMIC_RELAXED) &&
        !permits(*F, Number, Arguments))
      return false;
  return true;
}

} // namespace

Filter *copy(const sock_fprog *Program) {
  if (!Program)
    return &Strict;
  // Under an earlier filter, there may be no way to ask.
  auto IsBad = [](const void *Place) {
    return !Place || (!PermitsSystemCall && !isReadable(addressOf(Place)));
  };
  if (IsBad(Program) || !Program->len || Program->len > BPF_MAXINSNS ||
      IsBad(Program->filter) || IsBad(Program->filter + Program->len - 1))
    return nullptr;
  uint64_t Size = Program->len * sizeof(sock_filter);
  auto *Copy = reinterpret_cast<Filter *>(mapMemory(sizeof(Filter) + Size));
  if (!Copy)
    return &Strict;
  Copy->Length = Program->len;
  __builtin_memcpy(Copy + 1, Program->filter, Size);
  return Copy;
}

bool permits(const Filter &F, long Number, const long *Arguments) {
  seccomp_data Call{static_cast<int>(Number), AUDIT_ARCH_X86_64,
                    addressOf(permits)};
  __builtin_memcpy(Call.args, Arguments, sizeof(Call.args));
  uint32_t Action = run(F, Call) & SECCOMP_RET_ACTION_FULL;
  return Action == SECCOMP_RET_ALLOW || Action == SECCOMP_RET_LOG;
}

void obey(Filter &F) {
  __atomic_store_n(&F.IsWithdrawn, false, __ATOMIC_RELAXED);
  if (&F == &Strict &&
      __atomic_exchange_n(&ObeysStrict, true, __ATOMIC_RELAXED))
    return;
  while (!__atomic_compare_exchange_n(&Newest, &F.Older, &F, true,
                                      __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
  }
  __atomic_store_n(&PermitsSystemCall, &allPermit, __ATOMIC_RELAXED);
}

void withdraw(Filter &F) {
  __atomic_store_n(&F.IsWithdrawn, true, __ATOMIC_RELAXED);
}

bool hasFilter() { return systemCall(SYS_prctl, PR_GET_SECCOMP) > 0; }

bool killsFor(long Number) {
  if (!hasFilter())
    return false;
  // With no signal for its end, it stays to be waited for.
  long Child = systemCall(SYS_clone, 0);
  if (Child == 0) {
    systemCall(SYS_prctl, PR_SET_DUMPABLE, 0);
    systemCall(Number, 0, 0, 0, 0, 0);
    exitAtOnce();
  }
  int Status = 0;
  return Child < 0 ||
         systemCall(SYS_wait4, Child, &Status, __WCLONE, nullptr) != Child ||
         !WIFEXITED(Status);
}

} // namespace footfall::rt::seccomp
