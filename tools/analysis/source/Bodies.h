// The flow graphs of a profile, with a count on every edge.

#ifndef FOOTFALL_ANALYSIS_SOURCE_BODIES_H
#define FOOTFALL_ANALYSIS_SOURCE_BODIES_H

#include "analysis/totals/Figures.h"
#include "profile/Blocks.h"
#include "profile/Code.h"

namespace footfall::analysis {

/// Solving takes time, so a view says which it wants.
struct BodyScope {
  /// One that has code of theirs. None for all.
  Index File = None;
  /// Empty for all.
  llvm::ArrayRef<Index> Functions;
  bool HasNotes = false;
};

struct SolvedBody {
  const profile::Body &Of;
  Index Function;
  trace::FunctionInfo Info;
  /// By edge.
  std::vector<uint64_t> Counts;
  std::vector<profile::Block> Blocks;

  struct Call {
    uint32_t Edge;
    uint64_t Count;
    /// The price of its work in a library.
    uint64_t LibraryCycles = 0;
    /// About how many bytes that was on in all, if it has such an amount.
    std::optional<uint64_t> Bytes;
  };
  /// By site.
  std::vector<Call> calls() const;
};

void forEachBody(const Profile &P, BodyScope Scope,
                 llvm::function_ref<void(const SolvedBody &)> Visit);

} // namespace footfall::analysis

#endif
