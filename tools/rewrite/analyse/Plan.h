// Where a function's probes go. Its metadata and its new code are both made
// from the plan, so the two agree.

#ifndef FOOTFALL_REWRITE_ANALYSE_PLAN_H
#define FOOTFALL_REWRITE_ANALYSE_PLAN_H

#include "rewrite/analyse/Callees.h"
#include "rewrite/analyse/Liveness.h"

#include "footfall/abi/TimelineABI.h"
#include "footfall/format/File.h"

namespace footfall::rewrite {

using abi::Stamp;

struct CallSite {
  Index Instruction;
  Callee To;
  bool IsTail;
  Stamp Before = Stamp::None, After = Stamp::None;

  /// What the runtime is told of it. See ProbeABI.h.
  uint32_t word() const {
    return abi::hashName(To.Name.data(), To.Name.size()) |
           (IsTail ? abi::SiteIsTailCall : 0) |
           (To.Kind == Callee::Local ? abi::SiteIsInUnit : 0);
  }
};

struct Counter {
  Index Instruction;
  enum Place : uint8_t { Before, FallingThrough, Taken } Where;
};

struct FlowEdge {
  uint32_t From, To;
  file::EdgeKind Kind;
  file::EdgeSource Source = file::EdgeSource::Derived;
  /// For code: its instructions.
  Index First = 0, End = 0;
};

struct Plan {
  const Function *F;
  /// In the order of the code.
  std::vector<CallSite> Sites;
  /// Both are empty at function granularity.
  std::vector<FlowEdge> Edges;
  std::vector<Counter> Counters;
  bool HasTimeline = false;

  /// Null unless the instruction is one.
  const CallSite *siteAt(Index Instruction) const;
};

/// Finds the call sites.
Plan planCalls(const Module &M, const Function &F);

/// Builds the flow graph and picks its counters. A function that would need too
/// many gets neither.
void planEdges(const Module &M, Plan &Out);

/// Calls to loop-free functions of fewer than \p UntimedBelow instructions get
/// no events.
void planEvents(llvm::MutableArrayRef<Plan> Plans, unsigned UntimedBelow);

} // namespace footfall::rewrite

#endif
