// Knows the system call that each of the C library's wrappers makes. Names are
// kept only as hashes, which needs no relocations at start-up.

#include "system/SystemCallSet.h"

#include "footfall/abi/ProbeABI.h"

namespace footfall::rt {
namespace {

struct Wrapper {
  uint32_t Hash, Number;
};

/// \p Visit takes a function's name, and the number of its call.
template <typename Visitor> constexpr void forEachWrapper(Visitor Visit) {
  auto VisitAll = [&](Slice Names, uint32_t Number) {
    for (uint64_t Start = 0, End = 0; End <= Names.size(); ++End)
      if (End == Names.size() || Names[End] == ' ') {
        Visit(Names.take(End).drop(Start), Number);
        Start = End + 1;
      }
  };
  // These come first, since some have the name of a call that they do not make.
#define WRAPPERS(Call, Names) VisitAll(Names, SYS_##Call);
#include "SystemCallWrappers.def"
#define SYSTEM_CALL(Name, Number) Visit(Name, Number);
#include "SystemCalls.def"
  Visit("syscall", SystemCallSet::AnyCall);
}

constexpr uint64_t NumWrappers = [] {
  uint64_t Count = 0;
  forEachWrapper([&](Slice, uint32_t) { ++Count; });
  return Count;
}();

constexpr struct WrapperTable {
  constexpr WrapperTable() {
    Wrapper *Next = Rows;
    forEachWrapper(
        [&](Slice Name, uint32_t Number) { *Next++ = {hashOf(Name), Number}; });
  }
  Wrapper Rows[NumWrappers] = {};
} Wrappers;

} // namespace

void SystemCallSet::add(Slice Name) {
  String<64> Lower;
  for (char C : Name)
    Lower << (C >= 'A' && C <= 'Z' ? static_cast<char>(C + 32) : C);
  uint32_t Hash = abi::hashName(Lower.chars(), Lower.size());
  for (const Wrapper &W : Wrappers.Rows)
    if (W.Hash == Hash && W.Number < Limit) {
      Bits[W.Number / 64] |= uint64_t{1} << W.Number % 64;
      IsEmpty = false;
    }
}

uint32_t SystemCallSet::numberOfWrapper(uint32_t NameHash) {
  for (const Wrapper &W : Wrappers.Rows)
    if (W.Hash == NameHash)
      return W.Number;
  return NoCall;
}

} // namespace footfall::rt
