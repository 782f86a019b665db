// Names are kept only as hashes, which needs no relocations at start-up.

#include "SystemCallSet.h"

#include "footfall/ProbeABI.h"

namespace footfall::rt {
namespace {

struct Wrapper {
  constexpr Wrapper(Slice Name, uint32_t Number)
      : Hash(abi::hashName(Name.begin(), Name.size())), Number(Number) {}
  uint32_t Hash, Number;
};

constexpr Wrapper Wrappers[] = {
    // Functions that make a call of another name come first.
    {"nanosleep", SYS_clock_nanosleep},
    {"select", SYS_pselect6},
    {"open", SYS_openat},
    {"waitpid", SYS_wait4},
    {"pread", SYS_pread64},
    {"pwrite", SYS_pwrite64},
    {"recv", SYS_recvfrom},
    {"send", SYS_sendto},
#define SYSTEM_CALL(Name, Number) {Name, Number},
#include "SystemCalls.def"
};

} // namespace

void SystemCallSet::add(Slice Name) {
  String<64> Lower;
  for (char C : Name)
    Lower << (C >= 'A' && C <= 'Z' ? static_cast<char>(C + 32) : C);
  uint32_t Hash = abi::hashName(Lower.chars(), Lower.size());
  for (const Wrapper &W : Wrappers)
    if (W.Hash == Hash && W.Number < Limit) {
      Bits[W.Number / 64] |= uint64_t{1} << W.Number % 64;
      IsEmpty = false;
    }
}

uint32_t SystemCallSet::numberOfWrapper(uint32_t NameHash) {
  for (const Wrapper &W : Wrappers)
    if (W.Hash == NameHash)
      return W.Number;
  return NoCall;
}

} // namespace footfall::rt
