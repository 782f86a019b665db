// Writes a function's shortcut: its second copy, which has no probes and so
// goes only as far as it can without a node.

#ifndef FOOTFALL_REWRITE_EMIT_SHORTCUTS_H
#define FOOTFALL_REWRITE_EMIT_SHORTCUTS_H

#include "rewrite/emit/Probes.h"

namespace footfall::rewrite {

/// What a shortcut shares with the full copy, in which an instruction's label
/// is its index.
struct FullCopy {
  const Liveness &Live;
  llvm::function_ref<void()> OpenGap;
  llvm::function_ref<void(Address)> UseRowAt;
  /// For an instruction that is no jump or call.
  llvm::function_ref<void(const Instruction &)> Copy;
};

/// Returns where each instruction is that it has copied or goes on at.
std::vector<std::pair<Index, Assembler::Label>>
writeShortcut(Emitter &Out, ProbeWriter &Probe, const Module &M, const Plan &P,
              const FullCopy &Full);

} // namespace footfall::rewrite

#endif
