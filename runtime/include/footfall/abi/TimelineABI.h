// What timeline probes need of the runtime, beyond ProbeABI.h.
//
// The caller records a call and its return, as it counts the call. So a callee
// without probes is recorded too. The runtime records the entry of a function
// whose caller has no timeline probes, and that function records its own exit.

#ifndef FOOTFALL_ABI_TIMELINEABI_H
#define FOOTFALL_ABI_TIMELINEABI_H

#include "footfall/abi/ProbeABI.h"

// Each takes %r11, and changes nothing but %r8 to %r11 and the flags.

/// Takes a slot's address plus an EventKind. It reads the clock, and notes the
/// caller's stack pointer.
#define FOOTFALL_TIMED FOOTFALL_ABI_SYMBOL(timed)
/// The same, without the clock. A Return then takes the time of the event after
/// it, and any other that of the event before it.
#define FOOTFALL_SHARED FOOTFALL_ABI_SYMBOL(shared)
/// A NodeRestoresCursor function returns. Takes its return address's address.
#define FOOTFALL_DEPART FOOTFALL_ABI_SYMBOL(depart)

// An event in line does without the call. It is for optimised code, where that
// is a tenth of a timeline's cost. It knows the layouts in Timeline.h, so a
// change to those needs new names for these two symbols.

/// Thread-local: the ring's address, and that of the runtime's epoch.
#define FOOTFALL_RING FOOTFALL_ABI_SYMBOL(ring)
/// Finishes an event in line. It also takes the ring in %r10, and in %r9 the
/// position that was claimed, or 16 if none was.
#define FOOTFALL_RECORD FOOTFALL_ABI_SYMBOL(record)

// The clock is read before the claim, because it waits for all that is before
// it. What comes after overlaps with the program's own work.
// clang-format off
#define FOOTFALL_EVENT_IN_LINE(ReadClock, StoreTime)                           \
  "mov " FOOTFALL_RING "@GOTTPOFF(%rip), %r8\n"                                \
  "mov %fs:(%r8), %r10\n"                                                      \
  "mov %fs:8(%r8), %r8\n"                                                      \
  "mov $16, %r9d\n"                                                            \
  "test %r10, %r10\n"                                                          \
  "jz 1f\n"                                                                    \
  "mov (%r8), %r8d\n"                                                          \
  "cmp %r8d, 32(%r10)\n"                                                       \
  "jne 1f\n"                                                                   \
  ReadClock                                                                    \
  "xadd %r9, (%r10)\n"                                                         \
  "cmp 8(%r10), %r9\n"                                                         \
  "jae 1f\n"                                                                   \
  "xor %r8d, %r8d\n"                                                           \
  "test %r9, 16(%r10)\n"                                                       \
  "setnz %r8b\n"                                                               \
  "add %esp, %r8d\n"                                                           \
  "and 24(%r10), %r9\n"                                                        \
  StoreTime                                                                    \
  "mov %r11d, 56(%r10,%r9)\n"                                                  \
  "mov %r8d, 60(%r10,%r9)\n"                                                   \
  "jmp 2f\n"                                                                   \
  "1: call *" FOOTFALL_RECORD "@GOTPCREL(%rip)\n"                              \
  "2:\n"
// clang-format on

/// As FOOTFALL_TIMED, but it changes %rax and %rdx too.
#define FOOTFALL_TIMED_IN_LINE                                                 \
  FOOTFALL_EVENT_IN_LINE("rdtsc\n",                                            \
                         "mov %eax, 48(%r10,%r9)\nmov %edx, 52(%r10,%r9)\n")
#define FOOTFALL_SHARED_IN_LINE                                                \
  FOOTFALL_EVENT_IN_LINE("", "movq $0, 48(%r10,%r9)\n")

namespace footfall::abi {

enum class EventKind : uint8_t {
  Call,
  /// It ends when the call that it was made in does.
  TailCall,
  Return,
  /// An exception or a longjmp has arrived. Every deeper call is over. Without
  /// the clock, it also ends a call that is too brief to time.
  Landing,

  // The rest are the runtime's own.

  /// Code without timeline probes has called a function, on the same stack.
  Callback,
  /// The same, on what may be another: a signal handler or a fiber.
  Interruption,
  /// Recording stopped, or the thread ended, with calls still open.
  Cut,
  /// The thread waited for the writer. The stack word is twice the steps.
  Stall,
  /// A new thread takes the stream over. The slot word is 16 times the old
  /// thread's id, and the stack word twice the new one's.
  Handover,
};

/// In instructions: events that are no further apart share a reading of the
/// clock.
constexpr int MostSharedWork = 64;
/// What a search for shared work gives when it finds more, and how many
/// instructions it may visit on all of its paths.
constexpr int TooMuchWork = MostSharedWork + 1, MostSearchSteps = 512;

/// How a planned event gets its time, if there is an event at all.
enum class Stamp : uint8_t {
  None,
  Timed,
  Shared,
  /// The return from a brief function.
  SameAsCall,
  /// After a call that can return twice.
  Landing
};

/// Library functions that get no events. They cannot block or call back, and
/// usually take less time than reading the clock does.
constexpr const char *TrivialFunctions[] = {
    // clang-format off
    "__ctype_b_loc", "__ctype_tolower_loc", "__ctype_toupper_loc",
    "__errno_location", "__tls_get_addr", "pthread_self", "pthread_getspecific",
    "tolower", "toupper", FOOTFALL_COUNT,
    "bcmp", "memchr", "memcmp", "memcpy", "memmove", "memset",
    "__memcpy_chk", "__memmove_chk", "__memset_chk",
    "strchr", "strcmp", "strlen", "strncmp",
    "ceil", "ceilf", "fabs", "fabsf", "floor", "floorf", "fmax", "fmaxf", "fmin",
    "fminf", "lrint", "lrintf", "rint", "rintf", "round", "roundf", "sqrt",
    "sqrtf", "trunc", "truncf",
    // clang-format on
};

/// \p SiteWord is that of a direct call.
inline bool isTrivialSite(uint32_t SiteWord) {
  // Hashed beforehand, since the runtime's probes must not call strlen.
  struct Table {
    uint32_t Hashes[sizeof(TrivialFunctions) / sizeof(*TrivialFunctions)];
  };
  static constexpr Table Trivial = [] {
    Table All{};
    uint32_t *Next = All.Hashes;
    for (const char *Name : TrivialFunctions)
      *Next++ = hashName(Name, __builtin_strlen(Name));
    return All;
  }();
  for (uint32_t Hash : Trivial.Hashes)
    if ((SiteWord & ~SiteIsTailCall) == Hash)
      return true;
  return false;
}

} // namespace footfall::abi

#endif
