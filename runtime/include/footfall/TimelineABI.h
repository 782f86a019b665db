// What timeline probes need of the runtime, beyond ProbeABI.h.
//
// The caller records a call and its return, as it counts the call. So a callee
// without probes is recorded too. The runtime records the entry of a function
// whose caller has no timeline probes, and that function records its own exit.

#ifndef FOOTFALL_TIMELINEABI_H
#define FOOTFALL_TIMELINEABI_H

#include "footfall/ProbeABI.h"

// Each takes %r11, and changes nothing but %r8 to %r11 and the flags.

/// Takes a slot's address plus an EventKind. It reads the clock, and notes the
/// caller's stack pointer.
#define FOOTFALL_TIMED FOOTFALL_ABI_SYMBOL(timed)
/// The same, without the clock. A Return then takes the time of the event after
/// it, and any other that of the event before it.
#define FOOTFALL_SHARED FOOTFALL_ABI_SYMBOL(shared)
/// A NodeRestoresCursor function returns. Takes its return address's address.
#define FOOTFALL_DEPART FOOTFALL_ABI_SYMBOL(depart)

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

/// Library functions that get no events. They cannot block or call back, and
/// usually take less time than reading the clock does.
constexpr const char *TrivialFunctions[] = {
    // clang-format off
    "__ctype_b_loc", "__ctype_tolower_loc", "__ctype_toupper_loc",
    "__errno_location", "__tls_get_addr", "pthread_self", "pthread_getspecific",
    "tolower", "toupper",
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
