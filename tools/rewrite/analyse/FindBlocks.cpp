// Where an indirect jump leads is guessed, and generously. The jump is
// translated when it runs, so the program is right whatever the guess. One
// target too many costs a counter, and one too few makes some counts wrong.

#include "rewrite/analyse/Callees.h"

#include "llvm/Support/Endian.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

/// A table of "&&label - &&base" has one base. More are just labels.
constexpr size_t MostBases = 4;

class BlockFinder {
public:
  BlockFinder(const Module &M, Function &F)
      : M(M), F(F), Marks(F.Code.size() + 1) {}

  void run() {
    readInstructions();
    for (const Part &P : F.Parts) {
      Marks[P.First] |= Starts;
      if (P.Guards)
        for (const GuardedRange &R : P.Guards->ranges())
          mark(R.LandingPad, Resumed);
      markLabels(P);
    }
    if (JumpsIndirectly)
      for (const Instruction &I : F.Code)
        if (M.isAddressIn(I) && !F.partAt(I.Target))
          readTable(I.Target);
    cutBlocks();
    linkBlocks();
  }

private:
  enum Mark : uint8_t { Starts = 1, Reached = 2, InTable = 4, Resumed = 8 };

  void mark(Address At, Mark How) {
    if (Index I = F.instructionAt(At); I != None)
      Marks[I] |= Starts | How;
  }

  void readInstructions() {
    Marks[0] = Reached;
    for (auto [At, I] : enumerate(F.Code)) {
      if (F.holdsTargetOf(I))
        mark(I.Target, Reached);
      if (I.Kind != Flow::Next && !I.isCall())
        Marks[At + 1] |= Starts;
      F.HasCalls |= I.isCall();
      F.UsesRedZone |= I.ReachesBelowStack;
      JumpsIndirectly |= I.Kind == Flow::IndirectJump &&
                         calleeOf(M, I).Kind == Callee::Indirect;
    }
    // Compilers use it only in functions that call nothing. But -mfentry puts a
    // call before the frame, and a cold part can be another function really.
    ArrayRef<Instruction> Framed =
        ArrayRef(F.Code)
            .take_front(F.Parts[0].Last)
            .drop_until([](const Instruction &I) { return I.CopiesStack; });
    F.UsesRedZone |= Framed.empty()
                         ? !F.HasCalls && any_of(F.Code,
                                                 [](const Instruction &I) {
                                                   return I.CopiesStack;
                                                 })
                         : none_of(Framed, std::mem_fn(&Instruction::isCall));
  }

  void markLabels(const Part &P) {
    Address Begin = P.Begin + (P.Begin == F.entry());
    if (JumpsIndirectly)
      for (Address At : within(M.Stored, Begin, P.End))
        mark(At, InTable);
    for (Address At : within(M.Computed, Begin, P.End)) {
      Index I = F.instructionAt(At);
      if (I == None)
        continue;
      if (JumpsIndirectly) {
        mark(At, InTable);
        Bases.push_back(At);
      }
      // Only a callee can jump back here from outside.
      if (F.HasCalls && !F.UsesRedZone) {
        mark(At, Resumed);
        F.Labels.push_back(I);
      }
    }
  }

  /// Of 32-bit or 64-bit offsets. It ends, at the latest, where other data is
  /// known to start.
  void readTable(Address Table) {
    // A loop over the next array can start from just before it.
    auto Next = std::find_if(upper_bound(M.Computed, Table), M.Computed.end(),
                             [&](Address At) { return (At - Table) % 4 == 0; });
    StringRef Bytes = M.File.bytesFrom(Table);
    if (Next != M.Computed.end())
      Bytes = Bytes.take_front(*Next - Table);
    bool IsWide = Bytes.size() >= 8 &&
                  isInt<32>(support::endian::read64le(Bytes.data())) &&
                  Bytes[7];
    auto ReadFrom = [&](Address Base) {
      for (size_t At = 0; At + 4 <= Bytes.size(); At += IsWide ? 8 : 4) {
        Address Target =
            Base +
            static_cast<int32_t>(support::endian::read32le(Bytes.data() + At));
        const Section *S = M.File.sectionAt(Target);
        if (!S || !(S->sh_flags & ELF::SHF_EXECINSTR) ||
            (F.partAt(Target) && F.instructionAt(Target) == None))
          break;
        mark(Target, InTable);
      }
    };
    ReadFrom(Table);
    for (Address Base : ArrayRef(Bases).take_front(MostBases))
      ReadFrom(Base);
  }

  /// Filler that nothing leads to is in no block.
  void cutBlocks() {
    for (const Part &P : F.Parts) {
      bool IsOpen = false;
      for (Index I = P.First; I != P.Last; ++I) {
        bool IsOrphan = !IsOpen && Marks[I] <= Starts;
        if (IsOrphan && F.Code[I].IsFiller)
          continue;
        if (Marks[I] || !IsOpen)
          F.Blocks.push_back({.First = I,
                              .IsInTable = (Marks[I] & InTable) ||
                                           (IsOrphan && JumpsIndirectly),
                              .IsResumed = (Marks[I] & Resumed) || IsOrphan});
        F.Blocks.back().End = I + 1;
        F.HasTables |= F.Blocks.back().IsInTable;
        IsOpen = F.Code[I].fallsThrough();
      }
    }
  }

  void linkBlocks() {
    auto BlockAt = [&](Address At) {
      Index I = F.instructionAt(At);
      return I == None ? None : F.blockStartingAt(I);
    };
    for (Block &B : F.Blocks) {
      const Instruction &Last = F.Code[B.End - 1];
      if (Last.fallsThrough() && F.partAt(Last.At)->contains(Last.end()))
        B.Next = BlockAt(Last.end());
      if (F.holdsTargetOf(Last))
        B.Taken = BlockAt(Last.Target);
      const bool Jumps = Last.Kind != Flow::Next && Last.Kind != Flow::Stop;
      F.CanReturn |=
          F.runsOff(B) || (Jumps && !Last.isCall() && B.Taken == None);
    }
  }

  const Module &M;
  Function &F;
  /// By instruction.
  std::vector<uint8_t> Marks;
  SmallVector<Address> Bases;
  bool JumpsIndirectly = false;
};

} // namespace

void findBlocks(Module &M) {
  for (Function &F : M.Functions)
    if (F.isMoved())
      BlockFinder(M, F).run();
}

} // namespace footfall::rewrite
