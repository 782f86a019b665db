// What a call, or a jump out of a function, leads to.

#ifndef FOOTFALL_REWRITE_ANALYSE_CALLEES_H
#define FOOTFALL_REWRITE_ANALYSE_CALLEES_H

#include "instrument/LibraryWork.h"
#include "rewrite/analyse/Module.h"

#include "footfall/abi/Locks.h"
#include "footfall/abi/WatchedCalls.h"

namespace footfall::rewrite {

struct Callee {
  enum : uint8_t {
    /// Code in this module.
    Local,
    /// A symbol that the loader binds.
    Imported,
    /// Known only when the call is made.
    Indirect,
    /// Footfall's own API, which is not counted.
    Profiler,
  } Kind;
  /// Empty for an indirect one.
  llvm::StringRef Name;
  /// For a local one, if it is a known function.
  const Function *Known = nullptr;
  /// For an indirect or an imported one: where the target's address is.
  Operand Pointer;
  abi::Events Around;
  /// Null unless it needs a note.
  const abi::LockFunction *Locks = nullptr;
  /// Null unless it has a price.
  const instrument::LibraryWork *Work = nullptr;
};

Callee calleeOf(const Module &M, const Instruction &I);

} // namespace footfall::rewrite

#endif
