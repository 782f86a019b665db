// Everything decided about a function before any probe goes in. The metadata is
// written from the plan, and the probes are placed from it, so the two agree.

#ifndef FOOTFALL_PASS_PLAN_PLAN_H
#define FOOTFALL_PASS_PLAN_PLAN_H

#include "plan/Deferral.h"

#include "instrument/LibraryWork.h"
#include "instrument/metadata/UnitInfo.h"

#include "footfall/abi/TimelineABI.h"
#include "footfall/format/File.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

#include <vector>

namespace footfall::pass {

using abi::Stamp;
using BlockSet = llvm::SmallPtrSet<const llvm::BasicBlock *, 8>;

/// Whether it was compiled to go into a shared library.
inline bool mayBeInLibrary(const llvm::Module &M) {
  return M.getPICLevel() != llvm::PICLevel::NotPIC &&
         M.getPIELevel() == llvm::PIELevel::Default;
}

struct CallSite {
  llvm::CallBase *Call;
  /// The symbol called; empty for an indirect call.
  llvm::StringRef Target;
  /// The code generator may turn it into a jump, so nothing may follow it.
  bool IsTail;
  /// Its probes should be small rather than fast.
  bool IsRare = false;
  bool IsInLoop = false;
  /// Its callee TakesSlot, or is a stub. See LibraryStubs.h.
  bool PassesSlot = false, HasStub = false;
  Stamp Before = Stamp::None, After = Stamp::None;
  /// Such sites have the last counters, in order.
  const instrument::LibraryWork *Work = nullptr;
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
  /// Code without probes may call it, so it counts its own entries.
  bool IsPublic = true;
  std::vector<CallSite> Sites;
  /// Empty at function granularity.
  std::vector<FlowEdge> Edges;
  uint32_t NumCounters = 0;
  bool HasTimeline = false;
  /// See LightProbes.h. A unit's functions are all alike in this.
  bool IsLight = false;
  /// See SlotParameters.h.
  bool TakesSlot = false;
  /// Such a caller does not move the cursor for a function that TakesSlot.
  bool HasRareCaller = false;
  /// The blocks that hardly ever run.
  BlockSet Rare;
  std::vector<metadata::Remark> Remarks;

  /// A private leaf needs none: its callers' slots count and time it.
  bool needsNode() const { return IsPublic || !Sites.empty() || NumCounters; }
};

} // namespace footfall::pass

#endif
