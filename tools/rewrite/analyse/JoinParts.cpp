// A compiler moves a function's unlikely code elsewhere, with an unwind entry
// of its own. Parts that jump into each other, or land in each other, share a
// stack frame, so they are moved together or not at all.
//
// A group needs exactly one way in. With more, as in assembly language with a
// shared ending, no one node could stand for the frame.

#include "rewrite/analyse/Module.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

class Joiner {
public:
  explicit Joiner(Module &M)
      : M(M), Uses(M.Functions.size()), Groups(M.Functions.size()) {}

  void run() {
    for (Index I = 0; I != Uses.size(); ++I)
      readReferences(I);
    for (Index I = 0; I != Uses.size(); ++I)
      if ((Uses[I].IsCold = isCold(I)))
        for (Index From : Uses[I].Jumpers)
          Groups.join(From, I);
    joinByName();

    Groups.compress();
    std::vector<SmallVector<Index, 2>> Members(Groups.getNumClasses());
    for (Index I = 0; I != Uses.size(); ++I)
      Members[Groups[I]].push_back(I);
    std::vector<Function> Joined;
    for (SmallVector<Index, 2> &Group : Members)
      join(Group, Joined);
    sort(Joined, [](const Function &A, const Function &B) {
      return A.entry() < B.entry();
    });
    M.Functions = std::move(Joined);
  }

private:
  /// How other parts reach a part's first instruction.
  struct Use {
    bool IsCalled = false, IsBranchedTo = false, IsLandedIn = false;
    bool IsCold = false;
    SmallVector<Index, 1> Jumpers;
  };

  enum class Evidence : uint8_t { None, Slight, Fair, HasTable, Certain };

  Index partAt(Address At) const {
    auto Next = partition_point(
        M.Functions, [&](const Function &F) { return F.entry() <= At; });
    return Next != M.Functions.begin() && Next[-1].partAt(At)
               ? Next - 1 - M.Functions.begin()
               : None;
  }

  void readReferences(Index From) {
    const Function &F = M.Functions[From];
    for (const Instruction &I : F.Code) {
      bool IsAccess = I.TargetUse == rewrite::Use::Accesses;
      if ((I.TargetUse != rewrite::Use::Goes && !IsAccess) ||
          F.holdsTargetOf(I))
        continue;
      Index To = partAt(I.Target);
      if (To == None)
        continue;
      Function &Other = M.Functions[To];
      if (IsAccess) {
        Other.refuse("the program reads or writes its code");
      } else if (I.Kind == Flow::Call && I.Target != Other.entry()) {
        Other.refuse("a call leads into the middle of it");
      } else if (I.Kind == Flow::Call) {
        Uses[To].IsCalled = true;
      } else if (I.Target != Other.entry()) {
        Groups.join(From, To);
      } else {
        Uses[To].IsBranchedTo |= I.Kind == Flow::Branch;
        if (Uses[To].Jumpers.empty() || Uses[To].Jumpers.back() != From)
          Uses[To].Jumpers.push_back(From);
      }
    }
    if (const std::optional<Handlers> &Guards = F.Parts[0].Guards)
      for (const GuardedRange &Range : Guards->ranges())
        if (Index To = partAt(Range.LandingPad); To != None && To != From) {
          Uses[To].IsLandedIn = true;
          Groups.join(From, To);
        }
  }

  /// Empty unless the symbol is that of another function's part.
  static StringRef ownerOf(StringRef Symbol) {
    for (StringRef Mark : {".cold", ".__part.", ".eh"}) {
      size_t At = Symbol.rfind(Mark);
      if (At != StringRef::npos &&
          Symbol.find_first_not_of(".0123456789", At + Mark.size()) ==
              StringRef::npos)
        return Symbol.take_front(At);
    }
    return {};
  }

  /// Whether anything could call it, as far as addresses and symbols show.
  bool isKnownOutside(Index I) const {
    const Function &F = M.Functions[I];
    return Uses[I].IsCalled || !F.Symbols.empty() || M.isTaken(F.entry());
  }

  bool isCold(Index I) const {
    const Function &F = M.Functions[I];
    if (Uses[I].IsCalled)
      return false;
    if (!ownerOf(F.symbol()).empty())
      return true;
    if (const Fde *Unwind = F.Parts[0].Unwind) {
      std::vector<Row> Rows = rowsOf(*Unwind);
      // GCC puts a nop before a landing pad that would start a part, and
      // describes the frame only after it.
      bool HasNop = F.Code.size() > 1 && F.Code[0].IsFiller;
      if (!Rows.empty() &&
          !rowAt(Rows, HasNop ? F.Code[1].At : F.entry()).isAsAtEntry())
        return true;
    }
    return !isKnownOutside(I) &&
           (Uses[I].IsLandedIn ||
            (Uses[I].IsBranchedTo && Uses[I].Jumpers.size() == 1));
  }

  /// For a part that only a jump table leads to.
  void joinByName() {
    StringMap<SmallVector<std::pair<const Symbol *, Index>, 1>> Named;
    for (auto [I, F] : enumerate(M.Functions))
      for (const Symbol *S : F.Symbols)
        Named[S->Name].emplace_back(S, I);
    for (auto [I, F] : enumerate(M.Functions)) {
      if (!Uses[I].IsCold || !Uses[I].Jumpers.empty() || F.Symbols.empty())
        continue;
      Index Owner = None;
      for (auto [S, Candidate] : Named.lookup(ownerOf(F.symbol())))
        if (S->Object ? S->Object == F.Symbols[0]->Object : Owner == None)
          Owner = Candidate;
      if (Owner != None)
        Groups.join(Owner, I);
    }
  }

  /// In a stripped file, a cold part can look like a function whose address is
  /// in a table, or that only its own group tail-calls. Taking a function for a
  /// cold part is safe, since its old code still runs.
  Evidence evidenceOfEntry(Index I) const {
    const Function &F = M.Functions[I];
    if (Uses[I].IsCold)
      return Evidence::None;
    if (Uses[I].IsCalled || !F.Symbols.empty() ||
        binary_search(M.Computed, F.entry()) ||
        any_of(Uses[I].Jumpers,
               [&](Index From) { return Groups[From] != Groups[I]; }))
      return Evidence::Certain;
    if (!Uses[I].Jumpers.empty())
      return Evidence::Slight;
    return F.hasIndirectJump() ? Evidence::HasTable : Evidence::Fair;
  }

  void join(SmallVectorImpl<Index> &Group, std::vector<Function> &Joined) {
    sort(Group, [&](Index A, Index B) {
      return std::pair(evidenceOfEntry(B), A) <
             std::pair(evidenceOfEntry(A), B);
    });
    Evidence Best = evidenceOfEntry(Group[0]);
    size_t NumWaysIn = count_if(Group, [&](Index I) {
      return Best != Evidence::None && evidenceOfEntry(I) == Best;
    });
    if (NumWaysIn == 1)
      return merge(Group,
                   Joined.emplace_back(std::move(M.Functions[Group[0]])));

    StringRef First = M.Functions[Group[0]].symbol(),
              Second = M.Functions[Group[NumWaysIn > 1]].symbol();
    for (auto [Rank, I] : enumerate(Group)) {
      Function &F = Joined.emplace_back(std::move(M.Functions[I]));
      if (Rank < NumWaysIn)
        F.refuse("it shares code with " + (Rank ? First : Second));
      else
        F.Is = Fate::Ignored;
    }
  }

  void merge(ArrayRef<Index> Group, Function &Whole) {
    for (Index I : Group.drop_front()) {
      Function &Cold = M.Functions[I];
      Part &P = Whole.Parts.emplace_back(std::move(Cold.Parts[0]));
      P.First = Whole.Code.size();
      append_range(Whole.Code, Cold.Code);
      P.Last = Whole.Code.size();
      if (!Cold.isMoved())
        Whole.refuse(Cold.Reason);
    }
  }

  Module &M;
  std::vector<Use> Uses;
  IntEqClasses Groups;
};

} // namespace

void joinParts(Module &M) { Joiner(M).run(); }

} // namespace footfall::rewrite
