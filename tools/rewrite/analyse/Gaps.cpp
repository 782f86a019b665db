// A gap moves a function's frame away from its return address and from its
// arguments on the stack. So the function must be seen never to reach those,
// and its unwind table, which says where they are, must agree with its code.
// Nor may it count on a stack that is aligned to more than the gap is long.

#include "rewrite/analyse/FrameAddresses.h"
#include "rewrite/analyse/Plan.h"
#include "rewrite/decode/StackUse.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

constexpr int64_t Word = 8;
constexpr RegisterSet Preserved =
    setOf(Rbx) | setOf(Rbp) | setOf(R12) | setOf(R13) | setOf(R14) | setOf(R15);
/// In a smaller frame, a gap would add much to the stack that recursion needs.
constexpr int64_t SmallestRecursiveFrame = int64_t{8} * GapSize;
constexpr int64_t WideAlignment = int64_t{2} * GapSize;

bool alignsWidely(const Module &M, const Function &F) {
  return any_of(F.Code, [&](const Instruction &I) {
    return (I.Changes & setOf(Rsp)) && (I.Kills & AllFlags) && !I.isCall() &&
           stackUseOf(M.bytesOf(I)).AlignsTo >= WideAlignment;
  });
}

using Calls = DenseSet<std::pair<const Function *, const Function *>>;

class GapCheck {
public:
  GapCheck(const Module &M, const Function &F, const Calls &Direct,
           bool IsAmongWide)
      : M(M), F(F), Rows(F), Direct(Direct), IsAmongWide(IsAmongWide) {}

  Gap run() {
    for (const Block &B : F.Blocks) {
      if (F.runsOff(B))
        return Gap::None;
      for (Index At = B.First; At != B.End; ++At)
        if (!allows(At))
          return Gap::None;
    }
    // It saves a context, which other code may take apart.
    if (Pushed & Preserved & ~Changed)
      return Gap::None;
    if (MayKeepAlignment && (IsAmongWide || MayHaveWideVariable))
      return Gap::None;
    if (!stayInFrame(M, F, Rows, Taken))
      return Gap::None;
    if (F.HasTables)
      return HasFramePointer ? Gap::None : Gap::WithWayOut;
    return HasFramePointer ? Gap::WithReturnAddress : Gap::Plain;
  }

private:
  bool allows(Index At) {
    const Instruction &I = F.Code[At];
    const Row *R = Rows.at(I.At);
    if (!R || !R->canHaveGap() || I.IsDisruptive ||
        ((!At || leaves(I)) && !R->isAsAtEntry()))
      return false;
    HasFramePointer |= R->Base == Rbp;
    MayKeepAlignment |=
        I.isCall() && (R->Base != Rsp || R->Offset % WideAlignment == 0);
    if (I.isCall() && !allowsCall(At, *R))
      return false;
    if (F.holdsTargetOf(I) && !isSameFrame(*R, Rows.at(I.Target)))
      return false;
    if (!((I.Reads | I.Changes) & (setOf(Rsp) | setOf(R->Base)))) {
      Changed |= I.Changes;
      return !I.fallsThrough() || I.IsFiller ||
             isSameFrame(*R, Rows.at(I.end()));
    }
    const StackUse Use = stackUseOf(M.bytesOf(I));
    Pushed |= Use.Pushes && !Use.Place ? I.Reads : 0;
    Changed |= Use.Pops ? 0 : I.Changes;
    if (I.Kind == Flow::Next && !isFollowedByTable(I, Use, *R))
      return false;
    return reachesOnlyFrame(At, Use, *R);
  }

  bool leaves(const Instruction &I) const {
    if (I.Kind == Flow::IndirectJump)
      return !F.HasTables || calleeOf(M, I).Kind != Callee::Indirect;
    return I.Kind == Flow::Return ||
           (I.TargetUse == Use::Goes && !I.isCall() && !F.holdsTargetOf(I));
  }

  bool allowsCall(Index At, const Row &R) const {
    const Function *Callee = M.destinationOf(F.Code[At]);
    // A hook such as __fentry__ looks for the return address.
    if (R.isAsAtEntry() && (!Callee || At < 2))
      return false;
    return R.Offset >= SmallestRecursiveFrame || !Direct.contains({Callee, &F});
  }

  static bool isSameFrame(const Row &R, const Row *Other) {
    return Other && Other->isBasedOn(R.Base) && Other->Offset == R.Offset;
  }

  bool isFollowedByTable(const Instruction &I, const StackUse &Use,
                         const Row &R) {
    const Row *After = Rows.at(I.end());
    if (!After || M.mayChangeStacks(I))
      return false;
    if (R.Base == Rbp)
      return (I.Changes & setOf(Rbp))
                 ? After->isBasedOn(Rsp) && After->Offset == R.Offset - Word
                 : isSameFrame(R, After);
    return Use.Change && After->Offset == R.Offset - *Use.Change &&
           (After->isBasedOn(Rsp) || setsFramePointer(I, Use));
  }

  static bool setsFramePointer(const Instruction &I, const StackUse &Use) {
    return I.CopiesStack && I.Changes == setOf(Rbp) && !Use.Place;
  }

  bool reachesOnlyFrame(Index At, const StackUse &Use, const Row &R) {
    const Instruction &I = F.Code[At];
    const bool MovesStack = I.Changes & setOf(Rsp);
    const int64_t Size = R.Offset - Word;
    if (Use.Place && (Use.Place->registers() & (setOf(Rsp) | setOf(R.Base)))) {
      if (MovesStack && !Use.Size)
        return true;
      if (Use.Place->Base != R.Base || Use.Place->Index != NoRegister)
        return false;
      if (Use.Size >= WideAlignment)
        noteVariable(Size - Use.Place->Offset);
      return Use.Size ? !I.CopiesStack && Use.Place->Offset + Use.Size <= Size
                      : takeAddress(At, Size - Use.Place->Offset);
    }
    if (!I.CopiesStack)
      return MovesStack;
    return R.Base == Rsp && Use.MovesWord && !Use.Place && !MovesStack &&
           (Rows.at(I.end())->isBasedOn(Rbp) || takeAddress(At, Size));
  }

  /// \p Room is what lies between its start and the return address.
  void noteVariable(int64_t Room) {
    MayHaveWideVariable |=
        Room >= WideAlignment && (Room + Word) % WideAlignment == 0;
  }

  bool takeAddress(Index At, int64_t Room) {
    noteVariable(Room);
    Taken.Sources.insert(At);
    Taken.Room = std::min(Taken.Room, Room);
    return Room > 0;
  }

  const Module &M;
  const Function &F;
  FunctionRows Rows;
  const Calls &Direct;
  /// Some function of the module aligns the stack widely.
  const bool IsAmongWide;
  FrameAddresses Taken;
  bool HasFramePointer = false, MayKeepAlignment = false,
       MayHaveWideVariable = false;
  RegisterSet Pushed = 0, Changed = 0;
};

} // namespace

void planGaps(const Module &M, MutableArrayRef<Plan> Plans) {
  Calls Direct;
  for (const Plan &P : Plans)
    for (const CallSite &Site : P.Sites)
      if (Site.To.Known)
        Direct.insert({P.F, Site.To.Known});
  const bool HasWide = any_of(
      M.Functions, [&](const Function &F) { return alignsWidely(M, F); });
  for (Plan &P : Plans)
    if (const Function &F = *P.F;
        F.HasCalls && !F.UsesRedZone && F.Labels.empty())
      P.InFrame = GapCheck(M, F, Direct, HasWide).run();
}

} // namespace footfall::rewrite
