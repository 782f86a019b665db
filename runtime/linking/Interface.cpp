// Lists what instrumented code and the API's callers bind to. The list is code,
// since a table of addresses would need relocations.

#include "linking/Interface.h"
#include "system/Strings.h"

#include "footfall/abi/LightABI.h"
#include "footfall/abi/TimelineABI.h"

#define SPELL(Number) #Number
#define SPELL_VALUE(Macro) SPELL(Macro)

// clang-format off
asm(".pushsection .note.footfall, \"a\", @note\n"
    ".balign 4\n"
    ".long 2f - 1f, 4, " SPELL_VALUE(FOOTFALL_NOTE_TYPE) "\n"
    "1: .asciz \"" FOOTFALL_NOTE_OWNER "\"\n"
    "2: .balign 4\n"
    ".long " FOOTFALL_LOCATE " - .\n"
    ".popsection");
// clang-format on

#define ANSWER(Symbol, Instruction)                                            \
  if (uint64_t Value = 0; Wanted == Slice(Symbol, sizeof(Symbol) - 1)) {       \
    asm(Instruction "(%%rip), %0" : "=r"(Value));                              \
    return Value;                                                              \
  }
#define FUNCTION(Symbol) ANSWER(Symbol, "lea " Symbol)
#define VARIABLE(Symbol) ANSWER(Symbol, "movq " Symbol "@GOTTPOFF")

uint64_t footfall::rt::locate(const char *Name) {
  Slice Wanted = Name;
  VARIABLE(FOOTFALL_CURSOR)
  VARIABLE(FOOTFALL_THREAD)
  VARIABLE(FOOTFALL_RING)

  FUNCTION(FOOTFALL_LOCATE)
  FUNCTION(FOOTFALL_CONFINE)
  FUNCTION(FOOTFALL_ENTER)
  FUNCTION(FOOTFALL_DISPATCH)
  FUNCTION(FOOTFALL_CALL_THROUGH)
  FUNCTION(FOOTFALL_FIND)
  FUNCTION(FOOTFALL_REHOME)
  FUNCTION(FOOTFALL_TALLY)
  FUNCTION(FOOTFALL_REGISTER)
  FUNCTION(FOOTFALL_RECORD_HEAP)
  FUNCTION(FOOTFALL_NOTIFY)
  FUNCTION(FOOTFALL_TIMED)
  FUNCTION(FOOTFALL_SHARED)
  FUNCTION(FOOTFALL_DEPART)
  FUNCTION(FOOTFALL_RECORD)

  FUNCTION(FOOTFALL_CALL("rbx"))
  FUNCTION(FOOTFALL_CALL("rcx"))
  FUNCTION(FOOTFALL_CALL("rdx"))
  FUNCTION(FOOTFALL_CALL("rsi"))
  FUNCTION(FOOTFALL_CALL("rdi"))
  FUNCTION(FOOTFALL_CALL("rbp"))
  FUNCTION(FOOTFALL_CALL("r8"))
  FUNCTION(FOOTFALL_CALL("r9"))
  FUNCTION(FOOTFALL_CALL("r10"))
  FUNCTION(FOOTFALL_CALL("r11"))
  FUNCTION(FOOTFALL_CALL("r12"))
  FUNCTION(FOOTFALL_CALL("r13"))
  FUNCTION(FOOTFALL_CALL("r14"))
  FUNCTION(FOOTFALL_CALL("r15"))

#define HELPER(Enumerator, Symbol) FUNCTION(FOOTFALL_ABI_SYMBOL(Symbol))
  FOOTFALL_HELPERS(HELPER)

  FUNCTION(FOOTFALL_COUNT)
#define FOOTFALL_API(Symbol) FUNCTION(#Symbol)
#include "footfall/abi/API.def"
  return 0;
}
