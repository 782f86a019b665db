// Decides which calls the timeline records, and which of them read the clock.
//
// Reading the clock is most of what an event costs, and takes as long as some
// seventy instructions. So events with less work than that between them, on
// every path, share one reading:
//
//   a call, soon after a reading or the function's entry
//   a return, soon before the function's own
//   the return from a brief function, which cannot do that much work

#ifndef FOOTFALL_INSTRUMENT_TIMELINERULES_H
#define FOOTFALL_INSTRUMENT_TIMELINERULES_H

#include "footfall/abi/TimelineABI.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <utility>

namespace footfall::instrument {

/// The most work that each brief function does before it returns.
using BriefFunctions = llvm::DenseMap<const void *, int>;

/// A Code is made from a plan and the brief functions, and answers for that one
/// function, in LLVM's IR or in machine code. It has these members:
///
/// - static Place placeOf(Site): tells the call from the function's others.
/// - static const void *calleeOf(Site): as a plan's F, if it is known.
/// - static uint32_t wordOf(Site): see ProbeABI.h.
/// - static bool isDeadEnd(Site): it leads to a throw or an abort.
/// - static bool doesNotReturn(Site)
/// - static bool returnsTwice(Site)
/// - bool isSmallAndLoopFree(Below)
/// - int mostWork(): from the entry; or abi::TooMuchWork.
/// - bool isNear(Site, Readings): every path back soon meets the entry, or one
///   of a set of Places.
/// - bool returnsSoonAfter(Site)
template <typename Code, typename Plan> class TimelineRules {
public:
  /// Functions of fewer than \p UntimedBelow instructions may get no events.
  TimelineRules(llvm::ArrayRef<Plan> Plans, unsigned UntimedBelow) {
    const BriefFunctions NoneYet;
    for (const Plan &P : Plans)
      if (int Work = Code(P, NoneYet).mostWork(); Work != abi::TooMuchWork)
        Brief[P.F] = Work;

    // A function is untimed only if all that it calls is, so leaves come first.
    auto IsQuiet = [&](const Site &S) {
      return isLeftOut(S) || Code::isDeadEnd(S);
    };
    for (bool Changed = UntimedBelow; std::exchange(Changed, false);)
      for (const Plan &P : Plans)
        if (!Untimed.contains(P.F) && llvm::all_of(P.Sites, IsQuiet) &&
            Code(P, Brief).isSmallAndLoopFree(UntimedBelow))
          Changed = Untimed.insert(P.F).second;
  }

  /// Sets the stamps of each call site.
  void applyTo(Plan &P) const {
    P.HasTimeline = true;
    Code Function(P, Brief);
    // A tail call's reading comes before nothing else in this function.
    llvm::DenseSet<typename Code::Place> Readings;
    for (const Site &S : P.Sites)
      if (!S.IsTail && !isLeftOut(S) && !callsBrief(S))
        Readings.insert(Code::placeOf(S));
    for (Site &S : P.Sites) {
      if (isLeftOut(S))
        continue;
      // A return on the way to a dead end takes that call's time.
      bool IsNear = !Code::isDeadEnd(S) && Function.isNear(S, Readings);
      S.Before = IsNear ? abi::Stamp::Shared : abi::Stamp::Timed;
      if (!IsNear && !S.IsTail)
        Readings.insert(Code::placeOf(S));
      S.After = stampAfter(Function, S);
    }
  }

private:
  using Site = typename decltype(Plan::Sites)::value_type;

  bool callsBrief(const Site &S) const {
    return Brief.contains(Code::calleeOf(S));
  }

  bool isLeftOut(const Site &S) const {
    return abi::isTrivialSite(Code::wordOf(S)) ||
           Untimed.contains(Code::calleeOf(S));
  }

  abi::Stamp stampAfter(Code &Function, const Site &S) const {
    if (S.IsTail || Code::doesNotReturn(S))
      return abi::Stamp::None;
    if (Code::returnsTwice(S))
      return abi::Stamp::Landing;
    if (callsBrief(S))
      return abi::Stamp::SameAsCall;
    return Function.returnsSoonAfter(S) ? abi::Stamp::Shared
                                        : abi::Stamp::Timed;
  }

  BriefFunctions Brief;
  llvm::DenseSet<const void *> Untimed;
};

template <typename Code, typename Plan>
void planTimeline(llvm::MutableArrayRef<Plan> Plans, unsigned UntimedBelow) {
  TimelineRules<Code, Plan> Rules(Plans, UntimedBelow);
  for (Plan &P : Plans)
    Rules.applyTo(P);
}

} // namespace footfall::instrument

#endif
