// The first such argument is at the stack pointer. Any callee may overwrite its
// arguments, so a caller puts them there after its previous call, unless that
// is to memcpy. One path on which it does not is enough.

#include "rewrite/analyse/StackArguments.h"
#include "rewrite/analyse/StackCopies.h"
#include "rewrite/decode/StackUse.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

class CallerScan {
public:
  CallerScan(const Module &M, const Plan &P, DenseSet<const Function *> &Found)
      : M(M), P(P), F(*P.F), Rows(F), Found(Found), Best(F.Blocks.size()) {}

  void run() {
    for (Index B = 0; B != F.Blocks.size(); ++B)
      Pending.push_back(B);
    Best[0] = Untouched;
    while (!Pending.empty())
      scan(Pending.pop_back_val());
  }

private:
  /// Of the word at the stack pointer.
  enum State : uint8_t { MayBeWritten, HasPointer, Untouched };

  void scan(Index Number) {
    const Block &B = F.Blocks[Number];
    State Now = Best[Number];
    bool HasJustCalled = false;
    for (Index At = B.First; At != B.End; ++At) {
      const Instruction &I = F.Code[At];
      HasJustCalled = I.isCall() || (HasJustCalled && I.IsFiller);
      if (!I.isCall()) {
        Now = Now == MayBeWritten ? Now : after(I, Now);
        continue;
      }
      if (Now != MayBeWritten)
        Found.insert(M.destinationOf(I));
      const CallSite *Site = P.siteAt(At);
      Now = Site && !copiesMemory(Site->To) ? Untouched : MayBeWritten;
    }
    // A call that ends a block may never return.
    if (HasJustCalled)
      return;
    for (Index Next : {B.Next, B.Taken})
      if (Next != None && Now > Best[Next]) {
        Best[Next] = Now;
        Pending.push_back(Next);
      }
  }

  State after(const Instruction &I, State Before) {
    if (Before == Untouched && !(I.Reads & setOf(Rsp)))
      return Before;
    const StackUse Use = stackUseOf(M.bytesOf(I));
    if (Use.Pushes)
      return savesRegister(I) ? Before : MayBeWritten;
    const bool IsAbove = Use.Place && Use.Place->Base == Rsp &&
                         Use.Place->Index == NoRegister &&
                         Use.Place->Offset > 0;
    if (IsAbove || (!Use.Stores && !I.CopiesStack))
      return Before;
    return Use.Stores ? MayBeWritten : HasPointer;
  }

  bool savesRegister(const Instruction &Push) {
    const Row *Before = Rows.at(Push.At), *After = Rows.at(Push.end());
    return Before && After && After->Rules.size() > Before->Rules.size();
  }

  const Module &M;
  const Plan &P;
  const Function &F;
  FunctionRows Rows;
  DenseSet<const Function *> &Found;
  /// By block, at its start.
  std::vector<State> Best;
  SmallVector<Index> Pending;
};

} // namespace

DenseSet<const Function *> findWithoutStackArguments(const Module &M,
                                                     ArrayRef<Plan> Plans) {
  DenseSet<const Function *> Found;
  for (const Plan &P : Plans)
    if (P.F->HasCalls)
      CallerScan(M, P, Found).run();
  return Found;
}

} // namespace footfall::rewrite
