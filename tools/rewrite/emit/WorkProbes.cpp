// The probes that count what is asked of a library, or of a rep movs, for the
// prices in instrument/LibraryWork.h.

#include "rewrite/emit/Probes.h"

using namespace llvm;
using footfall::instrument::LibraryWork;

namespace footfall::rewrite {

/// The first three arguments and the last. They keep the stack aligned.
static constexpr int32_t KeptWords = 4, KeptSize = KeptWords * 8;

void ProbeWriter::countWork(uint32_t Counter, const LibraryWork &Work,
                            bool IsAfter, RegisterSet Live) {
  using enum LibraryWork::Source;
  bool HasAmount = Work.isKnownAfter()
                       ? IsAfter
                       : Work.Amount != Nothing && Work.Amount != Duration;
  Register From = !IsAfter                 ? Arguments[Work.Number]
                  : Work.Amount == Scanned ? Rdx
                                           : Rax;
  Register Factor = Work.Amount == Product ? Arguments[Work.Number - 1] : From;
  Scratch S =
      borrow(Live, {HasAmount || Held ? 2U : 1U, setOf(From) | setOf(Factor)});
  Register Spare = S[0], Node = S[HasAmount || Held];
  Operand Place{Node, abi::counterOffset(Counter)};
  provideNode(Spare, Node);
  if (HasAmount) {
    if (Work.Amount == Length)
      Out.load({From, abi::StringSizeOffset}, Spare);
    else
      Out.lea({From, From == Rax}, Spare);
    if (Work.Amount == Product)
      Out.multiply(Factor, Spare);
    if (Work.mask())
      Out.andNumber(Work.mask(), Operand::of(Spare));
    Out.shiftRight(Work.Shift, Spare);
    Out.addNumber(Work.Base, Operand::of(Spare));
    Out.addTo(Spare, Place);
    if (Held)
      Out.load(Out.Runtime.threadOffset(), Spare);
  } else {
    Out.addNumber(Work.Base, Place);
  }
  S.release();
}

void ProbeWriter::countRepeats(uint32_t Counter, const LibraryWork &Work,
                               RegisterSet Live) {
  if (!(Live & AllFlags))
    return countWork(Counter, Work, /*IsAfter=*/false, Live);
  keepingFlags([&] { countWork(Counter, Work, /*IsAfter=*/false, Live); });
}

void ProbeWriter::callForWork(const LibraryWork &Work,
                              function_ref<void()> Call) {
  if (Work.Amount != LibraryWork::Scanned)
    return Call();
  const Row *Around = Out.row();
  if (Around) {
    // An exception has to pop them too.
    Row &Lowered = MadeRows.emplace_back(*Around);
    Lowered.ArgumentsSize += KeptSize;
    Out.setRow(&Lowered);
  }
  Out.lowerStack(KeptSize);
  for (auto [I, Each] :
       enumerate(std::array{Rdi, Rsi, Rdx, Arguments[Work.Number]}))
    Out.store(Each, HelperCall::word(I));
  Call();
  for (int32_t I = 0; I != KeptWords; ++I)
    Out.load(HelperCall::word(I), Arguments[I]);
  Out.store(Rax, HelperCall::word(0));
  Out.store(Rax, Operand::of(Arguments[KeptWords]));
  Out.storeNumber(static_cast<int32_t>(Work.Scan),
                  Operand::of(Arguments[KeptWords + 1]));
  Out.call(Out.Runtime.helper(abi::Helper::Scanned));
  Out.store(Rax, Operand::of(Rdx));
  Out.load(HelperCall::word(0), Rax);
  Out.lowerStack(-KeptSize);
  Out.setRow(Around);
}

} // namespace footfall::rewrite
