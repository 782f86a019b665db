// Registers are saved at the far end of the red zone, the 128 bytes below the
// stack pointer that signals leave alone. The near end can still hold registers
// that an epilogue has popped, and that the unwind table points at. A function
// that uses the red zone itself has the stack pointer lowered past it instead.

#include "rewrite/emit/Emitter.h"

using namespace llvm;

namespace footfall::rewrite {

static constexpr int32_t WordSize = 8, NumScratchWords = 4, NumHelperWords = 3;

void Emitter::setRow(const Row *Next) {
  if (Next != Now || Changes.empty()) {
    Now = Next;
    noteLowered(0);
  }
}

void Emitter::beginPiece(Address Old, Piece::Kind Is) {
  if (!Pieces.empty() && Pieces.back().New == position() &&
      Pieces.back().Is != Piece::Start)
    Pieces.pop_back();
  Pieces.push_back({position(), Old, Is});
}

std::vector<Piece> Emitter::takePieces() {
  for (Piece &P : Pieces)
    P.New = addressAt(P.New);
  return std::move(Pieces);
}

void Emitter::lowerStack(int32_t By) {
  if (By) {
    lea({Rsp, -By}, Rsp);
    noteLowered(By);
  }
}

void Emitter::noteLowered(int32_t By) {
  Shift += By;
  Changes.push_back({here(), Now, Shift});
}

Operand Emitter::adjusted(Operand Original) const {
  if (Original.Base == Rsp && !Original.IsRegister)
    Original.Offset += Shift;
  return Original;
}

Assembler::Label Emitter::stub(std::function<void()> Write) {
  Stubs.push_back({{newLabel(), Now, Shift},
                   Pieces.empty() ? 0 : Pieces.back().Old,
                   std::move(Write)});
  return Stubs.back().State.From;
}

void Emitter::writeStubs() {
  for (; !Stubs.empty(); Stubs.pop_front()) {
    auto &[State, Old, Write] = Stubs.front();
    beginPiece(Old, Piece::Probe);
    bind(State.From);
    Now = State.Holds;
    Shift = State.Shift;
    Changes.push_back(State);
    Write();
  }
  Shift = 0;
}

Scratch::Scratch(Emitter &Out, RegisterSet Live, bool RedZoneIsInUse,
                 Needs Wanted)
    : Out(Out) {
  RegisterSet Taken = Wanted.Kept | (Out.row() ? setOf(Out.row()->Base) : 0);
  for (RegisterSet Unwanted : {Live, RegisterSet{0}})
    for (Register R : ScratchOrder)
      if (Registers.size() != Wanted.Count &&
          !(setOf(R) & (Taken | Unwanted))) {
        Registers.push_back(R);
        Taken |= setOf(R);
        Saved |= setOf(R) & Live;
      }
  if (RedZoneIsInUse && (Saved || Wanted.UsesSpareWords))
    Out.lowerStack(Lowered = RedZone + NumScratchWords * WordSize);
  for (auto [I, R] : enumerate(Registers))
    if (isSaved(R))
      Out.store(R, word(I));
}

Operand Scratch::word(unsigned I) const {
  return {Rsp, (Lowered ? 0 : -RedZone) + int64_t{WordSize} * I};
}

void Scratch::restoreRegisters() const {
  for (auto [I, R] : enumerate(Registers))
    if (isSaved(R))
      Out.load(word(I), R);
}

HelperCall::HelperCall(Emitter &Out) : Out(Out) {
  Out.lowerStack(RedZone + NumHelperWords * WordSize);
}

void HelperCall::passStackPointer() {
  Out.store(Rsp, word(2));
  Out.addNumber(Out.adjusted({Rsp}).Offset, word(2));
}

void HelperCall::finish() {
  Out.lowerStack(-RedZone - NumHelperWords * WordSize);
}

} // namespace footfall::rewrite
