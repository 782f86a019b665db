// An instruction costs one cycle, unless it is of a kind that takes much longer
// on every x86-64 processor. The figures are round ones for no processor in
// particular, so that counted cycles are the same on every machine. Changing
// one makes old and new profiles incomparable.

#include "rewrite/decode/Cycles.h"

#include "llvm/ADT/StringSwitch.h"

#include <array>

using namespace llvm;

namespace footfall::rewrite {
namespace {

constexpr uint8_t AtomicCycles = 20, RepeatedCycles = 30;

uint8_t cyclesByName(StringRef Name) {
  // The AVX form costs what the SSE one does.
  Name.consume_front("v");
  return StringSwitch<uint8_t>(Name)
      .Cases("nop", "endbr64", 0)
      .Cases("call", "ret", 2)
      .Cases("mul", "imul", "mulx", 3)
      .Cases("div", "idiv", 20)
      .Cases("mfence", "lfence", "pause", "rdtsc", "rdtscp", 30)
      .Cases("syscall", "cpuid", 100)
      .Cases("fsin", "fcos", "fsincos", "fptan", "fpatan", "fyl2x", "fyl2xp1",
             "f2xm1", 100)
      .StartsWith("fprem", 30)
      .StartsWith("div", 10)
      .StartsWith("fdiv", 15)
      .StartsWith("sqrt", 15)
      .StartsWith("fsqrt", 20)
      .StartsWith("gather", 10)
      .StartsWith("pgather", 10)
      .Default(1);
}

} // namespace

uint8_t cyclesOf(const ZydisDecodedInstruction &I) {
  static const auto Table = [] {
    std::array<uint8_t, ZYDIS_MNEMONIC_MAX_VALUE + 1> Cycles{};
    for (size_t M = 0; M != Cycles.size(); ++M)
      Cycles[M] =
          cyclesByName(ZydisMnemonicGetString(static_cast<ZydisMnemonic>(M)));
    return Cycles;
  }();
  // An exchange with memory is locked without saying so.
  if ((I.attributes & ZYDIS_ATTRIB_HAS_LOCK) ||
      (I.mnemonic == ZYDIS_MNEMONIC_XCHG &&
       (I.attributes & ZYDIS_ATTRIB_ACCEPTS_LOCK)))
    return AtomicCycles;
  if (I.attributes &
      (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE))
    return RepeatedCycles;
  return Table[I.mnemonic];
}

} // namespace footfall::rewrite
