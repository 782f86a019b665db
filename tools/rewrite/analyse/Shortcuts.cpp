// Most calls return without having made one of their own. Their caller's slot
// counts and times them, so they need no node, and in a large program a node is
// a miss in every cache. So direct calls enter by a shortcut: a second copy,
// without probes, of the paths on which the function can return that way.
//
// One that may be hooked has a shortcut even with no such path, since that
// spares its callers the jump through its old entry.

#include "rewrite/analyse/Plan.h"
#include "rewrite/decode/StackUse.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

/// Beside a longer path, the probes cost little.
constexpr size_t MostInstructions = 256;

class ShortcutFinder {
public:
  ShortcutFinder(const Module &M, const Function &F)
      : M(M), F(F), Stops(F.Blocks.size()), CanReturn(F.Blocks.size()),
        Rows(F) {}

  std::vector<Stretch> run() {
    for (auto [Stop, B] : zip_equal(Stops, F.Blocks))
      for (Stop = B.First; Stop != B.End && isQuiet(Stop, B);)
        ++Stop;
    findWaysToReturn();
    if (!CanReturn[0] && !F.MayBeHooked)
      return {};

    // Nearest first, in case there are too many.
    std::vector<Stretch> Found{{0, 0}};
    std::vector<bool> IsReached(F.Blocks.size());
    IsReached[0] = true;
    bool Returns = false;
    for (size_t Next = 0, Size = 0; Next != Found.size(); ++Next) {
      Index Number = Found[Next].Block;
      const Block &B = F.Blocks[Number];
      // The probe changes the flags.
      bool GoesOn = (B.LiveIn & AllFlags) ||
                    (CanReturn[Number] && Size < MostInstructions);
      Index End = Found[Next].End = GoesOn ? Stops[Number] : B.First;
      Size += End - B.First;
      if (End != B.End && !canLeaveAt(End, B))
        return {};
      if (End != B.End)
        continue;
      Returns |= F.Code[End - 1].Kind == Flow::Return;
      for (Index After : {B.Next, B.Taken})
        if (After != None && !IsReached[After]) {
          IsReached[After] = true;
          Found.push_back({After, 0});
        }
    }
    sort(Found, [](Stretch A, Stretch B) { return A.Block < B.Block; });
    return Returns || F.MayBeHooked ? Found : std::vector<Stretch>();
  }

private:
  /// Whether it can run before the function has its node.
  bool isQuiet(Index At, const Block &B) const {
    const Instruction &I = F.Code[At];
    bool RunsOff = At + 1 == B.End && F.runsOff(B);
    bool Stays =
        I.Kind == Flow::Next || I.Kind == Flow::Return || F.holdsTargetOf(I);
    return At < F.Parts[0].Last && Stays && !RunsOff && !I.IsDisruptive &&
           !M.mayChangeStacks(I) && !hasLandingPad(I);
  }

  /// In Ada, any instruction can raise an exception.
  bool hasLandingPad(const Instruction &I) const {
    const std::optional<Handlers> &Guards = F.Parts[0].Guards;
    const GuardedRange *R = Guards ? Guards->rangeAt(I.At) : nullptr;
    return R && R->LandingPad;
  }

  void findWaysToReturn() {
    auto Can = [&](Index Number) {
      return Number != None && CanReturn[Number];
    };
    for (bool Changed = true; std::exchange(Changed, false);)
      for (Index Number = F.Blocks.size(); Number--;) {
        const Block &B = F.Blocks[Number];
        if (!CanReturn[Number] && Stops[Number] == B.End &&
            (F.Code[B.End - 1].Kind == Flow::Return || Can(B.Next) ||
             Can(B.Taken)))
          Changed = CanReturn[Number] = true;
      }
  }

  bool canLeaveAt(Index At, const Block &B) {
    const Instruction &I = F.Code[At];
    bool AreFlagsDead = At == B.First ? !(B.LiveIn & AllFlags)
                                      : I.isCall() || (I.Kind == Flow::Jump &&
                                                       !F.holdsTargetOf(I));
    const Row *R = AreFlagsDead ? Rows.at(I.At) : nullptr;
    return R && (R->isBasedOn(Rsp) || R->isBasedOn(Rbp));
  }

  const Module &M;
  const Function &F;
  /// By block: its first instruction that is not quiet, or its end.
  std::vector<Index> Stops;
  std::vector<bool> CanReturn;
  FunctionRows Rows;
};

/// One that looks at the stack may keep its return address, as setjmp does, and
/// return again with the cursor anywhere.
bool keepsCursor(const Plan &P) {
  const Function &F = *P.F;
  auto UsesStack = [](const Instruction &I) {
    return I.Kind != Flow::Return && ((I.Reads | I.Changes) & setOf(Rsp));
  };
  return !F.MayBeHooked && none_of(F.Code, UsesStack) &&
         all_of(P.Shortcut,
                [&](Stretch S) { return S.End == F.Blocks[S.Block].End; });
}

} // namespace

void planShortcuts(const Module &M, MutableArrayRef<Plan> Plans) {
  DenseSet<const Function *> Called;
  for (const Plan &P : Plans)
    for (const CallSite &Site : P.Sites)
      Called.insert(Site.To.Known);
  DenseMap<const Function *, bool> KeepsCursor;
  for (Plan &P : Plans) {
    const Function &F = *P.F;
    if (Called.contains(&F) && !F.IsResolver && !F.IsReaddressed &&
        F.Labels.empty())
      P.Shortcut = ShortcutFinder(M, F).run();
    if (!P.Shortcut.empty())
      KeepsCursor[&F] = keepsCursor(P);
  }
  for (Plan &P : Plans)
    for (CallSite &Site : P.Sites) {
      Site.TakesShortcut = KeepsCursor.contains(Site.To.Known);
      Site.KeepsCursor = KeepsCursor.lookup(Site.To.Known);
    }
}

} // namespace footfall::rewrite
