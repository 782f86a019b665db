// A call through the old entry would obey a hook there, but costs a jump and a
// line of the instruction cache. So a shortcut looks at that entry instead, and
// goes there only if it has been overwritten.

#include "rewrite/emit/Shortcuts.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace footfall::rewrite {

static void obeyHooks(Emitter &Out, ProbeWriter &Probe, const Function &F,
                      RegisterSet Live) {
  constexpr Address Step = sizeof(uint32_t);
  Assembler::Label Hooked = Out.stub([=, &Out, &Probe, &F] {
    Probe.redirect(Live);
    Out.jumpOut(F.entry());
  });
  Address End = F.Patches.empty() ? F.entry() + Step : F.Patches[0].end();
  for (Address At = F.entry(); At < End; At += Step) {
    Out.testUnchanged(std::min(At, End - Step));
    Out.jump(Hooked, NotEqual);
  }
}

std::vector<std::pair<Index, Assembler::Label>>
writeShortcut(Emitter &Out, ProbeWriter &Probe, const Module &M, const Plan &P,
              const FullCopy &Full) {
  const Function &F = *P.F;
  SmallDenseMap<Index, Assembler::Label, 16> Starts;
  for (Stretch S : P.Shortcut)
    Starts[S.Block] = Out.newLabel();
  if (F.MayBeHooked)
    obeyHooks(Out, Probe, F, Full.Live.Before[0]);
  Full.OpenGap();

  std::vector<std::pair<Index, Assembler::Label>> Places;
  auto Begin = [&](Index At) {
    Full.UseRowAt(F.Code[At].At);
    Places.emplace_back(At, Out.here());
  };
  // The block that one falls into is the next in this order too.
  for (auto [Number, End] : P.Shortcut) {
    const Block &B = F.Blocks[Number];
    Out.bind(Starts[Number]);
    for (Index At = B.First; At != End; ++At) {
      const Instruction &I = F.Code[At];
      Begin(At);
      Out.beginPiece(I.At, Piece::Moved);
      if (I.Kind == Flow::Jump)
        Out.jump(Starts[B.Taken]);
      else if (I.Kind != Flow::Branch)
        Full.Copy(I);
      else if (I.Condition == Instruction::CountBranch)
        Out.countBranch(M.bytesOf(I), Starts[B.Taken]);
      else
        Out.jump(Starts[B.Taken], I.Condition);
    }
    if (End != B.End) {
      Begin(End);
      Out.beginPiece(F.Code[End].At, Piece::Probe);
      Probe.leaveShortcut(Full.Live.Before[End]);
      Out.jump(End);
    }
  }
  return Places;
}

} // namespace footfall::rewrite
