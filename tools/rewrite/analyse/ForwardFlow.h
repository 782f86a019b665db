// Carries what may hold at one point of a function to all that can follow it.

#ifndef FOOTFALL_REWRITE_ANALYSE_FORWARDFLOW_H
#define FOOTFALL_REWRITE_ANALYSE_FORWARDFLOW_H

#include "rewrite/analyse/Module.h"

namespace footfall::rewrite {

/// A State starts empty, and only grows, by its operator|.
template <typename State> class ForwardFlow {
public:
  ForwardFlow(const Function &F, State AtEntry)
      : F(F), Starts(F.Blocks.size()) {
    Starts[0] = AtEntry;
  }

  /// \p Walk takes a block and the state at its start, and returns the state at
  /// its end. It is called until nothing changes.
  template <typename Walker> void run(Walker Walk) {
    while (std::exchange(HasChanged, false))
      for (auto [B, Start] : llvm::zip_equal(F.Blocks, Starts)) {
        const State End = Walk(B, Start | (B.IsInTable ? AtJumps : State()) |
                                      (B.IsResumed ? AtResumption : State()));
        for (Index Next : {B.Next, B.Taken})
          if (Next != None)
            widen(Starts[Next], End);
        if (F.Code[B.End - 1].Kind == Flow::IndirectJump)
          widen(AtJumps, End);
      }
  }

  void mayResumeWith(State Now) { widen(AtResumption, Now); }
  /// For a walker that has learned something outside the state.
  void goRoundAgain() { HasChanged = true; }

private:
  void widen(State &Known, State More) {
    HasChanged |= (Known | More) != Known;
    Known = Known | More;
  }

  const Function &F;
  /// By block.
  std::vector<State> Starts;
  State AtJumps{}, AtResumption{};
  bool HasChanged = true;
};

} // namespace footfall::rewrite

#endif
