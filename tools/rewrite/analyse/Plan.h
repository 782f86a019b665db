// Where a function's probes go. Its metadata and its new code are both made
// from the plan, so the two agree.

#ifndef FOOTFALL_REWRITE_ANALYSE_PLAN_H
#define FOOTFALL_REWRITE_ANALYSE_PLAN_H

#include "rewrite/analyse/Callees.h"
#include "rewrite/analyse/Liveness.h"

#include "footfall/abi/RewrittenABI.h"
#include "footfall/abi/TimelineABI.h"
#include "footfall/format/File.h"

namespace footfall::rewrite {

using abi::Stamp;

/// Two words that a frame gets just below its return address, so that the stack
/// stays aligned. The upper one holds the function's node across calls.
enum class Gap : uint8_t {
  None,
  Plain,
  /// The lower has a copy, for whoever walks along frame pointers.
  WithReturnAddress,
  /// A jump through a table may lead to old code, which takes the lower for its
  /// return address. That leads to code which closes the gap.
  WithWayOut,
};
constexpr int32_t GapSize = 16;

struct CallSite {
  Index Instruction;
  Callee To;
  bool IsTail;
  Stamp Before = Stamp::None, After = Stamp::None;
  bool TakesShortcut = false;
  /// The callee is sure to leave the cursor on this site's slot.
  bool KeepsCursor = false;

  /// What the runtime is told of it. See ProbeABI.h.
  uint32_t word() const {
    uint32_t Hash = abi::hashName(To.Name.data(), To.Name.size());
    return (TakesShortcut ? abi::shortcutHash(Hash) : Hash) |
           (IsTail ? abi::SiteIsTailCall : 0) |
           (To.Kind == Callee::Local ? abi::SiteIsInUnit : 0);
  }
};

struct Counter {
  Index Instruction;
  enum Place : uint8_t { Before, FallingThrough, Taken, InLibrary } Where;
};

struct FlowEdge {
  uint32_t From, To;
  file::EdgeKind Kind;
  file::EdgeSource Source = file::EdgeSource::Derived;
  /// For code: its instructions. Work that has a price has just its call or its
  /// repetition, as the first.
  Index First = 0, End = 0;
};

/// A block that a shortcut reaches. Its instructions are copied up to End. If
/// there are more, the function finds its node and goes on in its full copy.
struct Stretch {
  Index Block, End;
};

struct Plan {
  const Function *F;
  /// In the order of the code.
  std::vector<CallSite> Sites;
  /// Both are empty at function granularity.
  std::vector<FlowEdge> Edges;
  std::vector<Counter> Counters;
  /// In the order of the code. Empty if it has none.
  std::vector<Stretch> Shortcut;
  bool HasTimeline = false;
  Gap InFrame = Gap::None;

  bool hasGap() const { return InFrame != Gap::None; }
  /// Null unless the instruction is one.
  const CallSite *siteAt(Index Instruction) const;
};

/// What the instruction's work is taken to cost, if it has a price.
std::optional<instrument::LibraryWork> priceAt(const Module &M, const Plan &P,
                                               Index Instruction);

/// Finds the call sites.
Plan planCalls(const Module &M, const Function &F);

/// Builds the flow graph and picks its counters. A function that would need too
/// many gets neither.
void planEdges(const Module &M, Plan &Out);

/// Gives one to each function that cannot notice it.
void planGaps(const Module &M, llvm::MutableArrayRef<Plan> Plans);

/// Only for plans that count nothing but calls.
void planShortcuts(const Module &M, llvm::MutableArrayRef<Plan> Plans);

/// Calls to loop-free functions of fewer than \p UntimedBelow instructions get
/// no events.
void planEvents(llvm::MutableArrayRef<Plan> Plans, unsigned UntimedBelow);

} // namespace footfall::rewrite

#endif
