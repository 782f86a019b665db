// Such an address may be that of an argument less a constant, as for
// Table[Letter - 'a'], and so only look like a variable's. The function then
// adds to it. One that it just copies, compares, hands on or reads at is what
// it seems. A compiler keeps its own values in registers and in the frame, so
// they are followed through both.

#include "rewrite/analyse/FrameAddresses.h"
#include "rewrite/analyse/ForwardFlow.h"
#include "rewrite/decode/StackUse.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

class Follower {
public:
  Follower(const Module &M, const Function &F, FunctionRows &Rows,
           const FrameAddresses &Taken)
      : M(M), F(F), Rows(Rows), Taken(Taken), Paths(F, 0) {}

  bool run() {
    bool Stay = true;
    Paths.run([&](const Block &B, RegisterSet AtStart) {
      Holders = AtStart;
      for (Index At = B.First; Stay && At != B.End; ++At)
        Stay = step(At);
      return Holders;
    });
    return Stay;
  }

private:
  bool step(Index At) {
    const Instruction &I = F.Code[At];
    const Row &R = *Rows.at(I.At);
    bool Copies = Taken.Sources.contains(At);
    if (((I.Reads & Holders) ||
         (!Slots.empty() && (I.Reads & (setOf(R.Base) | setOf(Rsp))))) &&
        !allowsUse(I, R, Copies))
      return false;
    if (I.isCall())
      afterCall(I);
    Holders = (Holders & ~I.Kills) | (Copies ? I.Changes & ~setOf(Rsp) : 0);
    return true;
  }

  /// GCC keeps values in the registers that a leaf leaves alone.
  void afterCall(const Instruction &Call) {
    constexpr RegisterSet Results = setOf(Rax) | setOf(Rdx);
    Paths.mayResumeWith(Holders);
    const Function *Callee = M.destinationOf(Call);
    Holders &= ~(Callee ? Callee->Changes & Results : Results);
  }

  /// Sets \p Copies if what it changes gets an address.
  bool allowsUse(const Instruction &I, const Row &R, bool &Copies) {
    if (repetitionOf(M.bytesOf(I)))
      return true;
    const StackUse Use = stackUseOf(M.bytesOf(I));
    RegisterSet Values = I.Reads & Holders;
    std::optional<int64_t> Slot;
    if (Use.Place && (Use.Place->registers() & Holders)) {
      if (Use.Place->Index != NoRegister || !Use.Size ||
          Use.Place->Offset + Use.Size > Taken.Room)
        return false;
      // It may be its own operand too.
      if (Use.MovesWord || !(I.Changes & setOf(Use.Place->Base)))
        Values &= ~setOf(Use.Place->Base);
    } else if (Use.Place && Use.Place->Base == R.Base && Use.Size) {
      Slot = Use.Place->Offset - R.Offset;
    }
    // Below a frame pointer, it is not known which word that is.
    if (Use.Pops && !Slots.empty() &&
        (R.Base != Rsp || Slots.contains(-R.Offset))) {
      Copies = true;
      return !Use.Place;
    }
    if (Use.MovesWord && Use.Stores) {
      if (Values && Slot && Slots.insert(*Slot).second)
        Paths.goRoundAgain();
      return true;
    }
    // Vector registers copy whole objects.
    const bool Reloads = Slot && Slots.contains(*Slot) && Use.Size == 8 &&
                         (I.Changes || Use.Stores);
    if (!Values && !Reloads)
      return true;
    Copies |= Use.MovesWord;
    return Use.MovesWord || Use.Compares;
  }

  const Module &M;
  const Function &F;
  FunctionRows &Rows;
  const FrameAddresses &Taken;
  /// The registers that may hold an address.
  RegisterSet Holders = 0;
  ForwardFlow<RegisterSet> Paths;
  /// The words of the frame that may, from the canonical frame address.
  SmallDenseSet<int64_t, 8> Slots;
};

} // namespace

bool stayInFrame(const Module &M, const Function &F, FunctionRows &Rows,
                 const FrameAddresses &Taken) {
  return Taken.Sources.empty() || Follower(M, F, Rows, Taken).run();
}

} // namespace footfall::rewrite
