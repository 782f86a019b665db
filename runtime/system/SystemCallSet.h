// A set of system calls, which can be asked by number or by a call site's hash.

#ifndef FOOTFALL_RUNTIME_SYSTEM_SYSTEMCALLSET_H
#define FOOTFALL_RUNTIME_SYSTEM_SYSTEMCALLSET_H

#include "system/Strings.h"

namespace footfall::rt {

class SystemCallSet {
public:
  /// Adds the call of that name, and the one that the C library's function of
  /// that name really makes. An unknown name adds nothing.
  void add(Slice Name);

  bool empty() const { return IsEmpty; }
  bool contains(uint64_t Number) const {
    return Number < Limit && (Bits[Number / 64] >> Number % 64 & 1);
  }

  /// The number of the call that a function makes, by the hash of its name; or
  /// NoCall if it is no system call's wrapper.
  static uint32_t numberOfWrapper(uint32_t NameHash);
  static constexpr uint32_t NoCall = UINT32_MAX;
  /// What syscall(2) makes. It is in no set.
  static constexpr uint32_t AnyCall = NoCall - 1;

private:
  static constexpr uint64_t Limit = 1024;
  uint64_t Bits[Limit / 64] = {};
  bool IsEmpty = true;
};

} // namespace footfall::rt

#endif
