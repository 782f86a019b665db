// Everything decided about a function before any probe goes in. The metadata is
// written from the plan, and the probes are placed from it, so the two agree.

#ifndef FOOTFALL_PASS_PLAN_H
#define FOOTFALL_PASS_PLAN_H

#include "footfall/File.h"
#include "footfall/TimelineABI.h"

#include "llvm/IR/InstrTypes.h"

#include <vector>

namespace footfall::pass {

using abi::Stamp;

struct CallSite {
  llvm::CallBase *Call;
  /// The symbol called; empty for an indirect call.
  llvm::StringRef Target;
  /// The code generator may turn it into a jump, so nothing may follow it.
  bool IsTail;
  Stamp Before = Stamp::None, After = Stamp::None;
};

struct LineCost {
  const llvm::DILocation *Where;
  uint64_t Cycles;
};

struct FlowEdge {
  uint32_t From, To;
  file::EdgeKind Kind;
  file::EdgeSource Source = file::EdgeSource::Derived;

  /// For code: what it costs, in order, and the instruction that ends it.
  std::vector<LineCost> Costs;
  llvm::Instruction *Last = nullptr;
  /// For a jump that can hold a counter: its ends.
  llvm::BasicBlock *FromBlock = nullptr, *ToBlock = nullptr;
};

struct FunctionPlan {
  llvm::Function *F;
  /// Code without probes may call it.
  bool IsPublic = true;
  std::vector<CallSite> Sites;
  /// Empty at function granularity.
  std::vector<FlowEdge> Edges;
  uint32_t NumCounters = 0;
  bool HasTimeline = false;

  /// A private leaf needs none: its callers count and time it.
  bool needsNode() const { return IsPublic || !Sites.empty() || NumCounters; }
};

} // namespace footfall::pass

#endif
