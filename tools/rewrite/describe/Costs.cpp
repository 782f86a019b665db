// A line is counted each time that control enters its blocks. But an optimiser
// hoists, sinks and shares instructions, so the blocks that hold a line's
// instructions run more often than the line does, or less.
//
// For optimised C and C++, GCC also marks where each statement starts, and
// leaves the marks in the blocks that they were in. So a line with marks is in
// the blocks that have them, and in those that only continue it. Its other
// instructions are strays, which are on no line. The reports charge those to
// the line before them.

#include "rewrite/describe/Costs.h"
#include "rewrite/analyse/LoopDepths.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace footfall::rewrite {
namespace {

class Statements {
public:
  Statements(const Function &F, Sources &Debug,
             MutableArrayRef<uint32_t> Payers,
             std::vector<metadata::Location> &Locations)
      : F(F), Debug(Debug), Payers(Payers), Locations(Locations),
        WaysIn(findPredecessors(F.Blocks)) {
    for (auto [Number, B] : enumerate(F.Blocks))
      for (Index I = B.First; I != B.End; ++I)
        for (uint32_t L = Payers[I]; L; L = location(L).InlinedAt) {
          Code[lineOf(L)].emplace_back(I, L);
          HasCode.insert({L, Number});
        }
  }

  std::vector<std::pair<Index, uint32_t>> run() {
    for (auto [Number, B] : enumerate(F.Blocks))
      for (Index I = B.First; I != B.End; ++I)
        for (Sources::Line Where : Debug.statementsAt(F.Code[I].At))
          if (uint32_t L = nearestCopy(Where, I, B))
            addStart(L, I, Number);
    for (Index Number = 0; Number != F.Blocks.size(); ++Number)
      removeStrays(Number);
    for (uint32_t &Payer : Payers)
      Payer = detached(Payer);
    for (auto &[I, L] : Starts)
      L = detached(L);
    sort(Starts);
    return std::move(Starts);
  }

private:
  const metadata::Location &location(uint32_t L) const {
    return Locations[L - 1];
  }

  Sources::Line lineOf(uint32_t L) const {
    return {location(L).File, location(L).Line};
  }

  /// A mark does not say which inlined copy of its line it is for. Zero if the
  /// line has no code.
  uint32_t nearestCopy(Sources::Line Where, Index I, const Block &B) const {
    auto Found = Code.find(Where);
    if (Found == Code.end())
      return 0;
    ArrayRef<std::pair<Index, uint32_t>> All = Found->second;
    const auto *Next = lower_bound(All, std::pair(I, 0U));
    bool TakesNext =
        Next == All.begin() ||
        (Next != All.end() &&
         (Next->first < B.End || Next->first - I < I - Next[-1].first));
    return (TakesNext ? Next : Next - 1)->second;
  }

  void addStart(uint32_t L, Index I, Index Number) {
    // A mark that ends one block has the address of the next.
    const Block &B = F.Blocks[Number];
    if (I == B.First && Number && !HasCode.contains({L, Number}) &&
        (WaysIn[Number].size() > 1 || B.IsInTable)) {
      const Block &Before = F.Blocks[Number - 1];
      if (Before.Next == Number && HasCode.contains({L, Number - 1})) {
        I = Before.End - 1;
        --Number;
      }
    }
    Starts.emplace_back(I, L);
    HasStart.insert(lineOf(L));
    Holds.insert({L, Number});
  }

  bool belongsIn(uint32_t L, Index Number) const {
    auto HoldsIt = [&](Index Each) { return Holds.contains({L, Each}); };
    const Block &B = F.Blocks[Number];
    return !HasStart.contains(lineOf(L)) || HoldsIt(Number) ||
           (Number && !B.IsInTable && !B.IsResumed &&
            all_of(WaysIn[Number], [&](Index From) {
              return From == Number || HoldsIt(From);
            }));
  }

  void removeStrays(Index Number) {
    const Block &B = F.Blocks[Number];
    for (uint32_t &Payer : Payers.slice(B.First, B.End - B.First)) {
      if (Payer && belongsIn(Payer, Number))
        Holds.insert({Payer, Number});
      else
        Payer = 0;
    }
  }

  uint32_t add(metadata::Location New) {
    Locations.push_back(New);
    return Locations.size();
  }

  /// Inlined code also counts on the line of its call. If that has marks, they
  /// know better, so the code gets a call that is on no line.
  uint32_t detached(uint32_t L) {
    metadata::Location New = L ? location(L) : metadata::Location{};
    if (!New.InlinedAt)
      return L;
    if (uint32_t Known = Detached.lookup(L))
      return Known;
    if (HasStart.contains(lineOf(New.InlinedAt)))
      New.InlinedAt = NoLine = NoLine ? NoLine : add({New.File});
    else
      New.InlinedAt = detached(New.InlinedAt);
    return Detached[L] = add(New);
  }

  const Function &F;
  Sources &Debug;
  MutableArrayRef<uint32_t> Payers;
  std::vector<metadata::Location> &Locations;
  Predecessors WaysIn;
  /// Each line's instructions, in order, with the copy that each is in.
  DenseMap<Sources::Line, SmallVector<std::pair<Index, uint32_t>>> Code;
  /// Locations with blocks.
  DenseSet<std::pair<uint32_t, Index>> HasCode, Holds;
  DenseSet<Sources::Line> HasStart;
  DenseMap<uint32_t, uint32_t> Detached;
  uint32_t NoLine = 0;
  std::vector<std::pair<Index, uint32_t>> Starts;
};

/// A long nop only aligns what follows. A short one can be a whole statement.
bool isPadding(const Instruction &I) { return I.IsFiller && I.Size != 1; }

} // namespace

Costs::Costs(const Function &F, Sources &Debug) : F(F), Payers(F.Code.size()) {
  bool IsOnLine = true;
  for (const Block &B : F.Blocks) {
    // A cold part or a landing pad with no row of its own is not on the line of
    // the code that happens to lie before it.
    IsOnLine &= !(B.First && F.partAt(F.Code[B.First].At)->First == B.First) &&
                !(B.IsResumed && !B.IsInTable && Debug.marksStatements());
    for (Index I = B.First; I != B.End; ++I) {
      IsOnLine = IsOnLine || Debug.startsRow(F.Code[I].At);
      if (IsOnLine && !isPadding(F.Code[I]))
        Payers[I] = Debug.locationOf(F.Code[I].At);
    }
  }
  Locations = Debug.locations();
  if (Debug.marksStatements())
    Starts = Statements(F, Debug, Payers, Locations).run();
}

void Costs::append(Index First, Index End,
                   std::vector<metadata::Cost> &To) const {
  SmallMapVector<uint32_t, uint64_t, 8> Sums;
  auto Start = lower_bound(Starts, std::pair(First, 0U));
  for (Index I = First; I != End; ++I) {
    for (; Start != Starts.end() && Start->first == I; ++Start)
      Sums.try_emplace(Start->second);
    if (!isPadding(F.Code[I]))
      Sums[Payers[I]] += F.Code[I].Cycles;
  }
  for (auto [Location, Cycles] : Sums)
    To.push_back({Location, Cycles});
}

} // namespace footfall::rewrite
