// Walks up a copy of a thread's stack, by the unwind tables.

#ifndef FOOTFALL_INPUT_PERF_UNWINDER_H
#define FOOTFALL_INPUT_PERF_UNWINDER_H

#include "rewrite/unwind/Rows.h"

#include <array>

namespace footfall::input::perf {

using Word = std::optional<uint64_t>;

struct Snapshot {
  std::array<Word, rewrite::Rip + 1> Registers;
  /// From the stack pointer up.
  llvm::StringRef Stack;
};

struct Rule {
  /// Null where there is no table.
  const rewrite::Row *Holds = nullptr;
  bool IsSignalFrame = false;
};

/// Calls \p Visit with an address in the instruction that each frame is at,
/// from the innermost out. False if that stops short of the thread's start.
bool unwind(const Snapshot &Thread,
            llvm::function_ref<Rule(uint64_t Address)> Visit);

} // namespace footfall::input::perf

#endif
