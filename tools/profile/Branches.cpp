// A loop is the target of a jump back in a depth-first walk, and the blocks
// below that head which lead to such a jump.
//
// Optimisers test a loop's condition at the bottom. Then each pass of the head
// is a trip, and the loop's line is that of the test. Otherwise the loop's line
// is the head's, and a pass that leaves from that line is no trip.

#include "profile/Branches.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace footfall::profile {
namespace {

/// Bounds the work in a function with very many nested loops.
constexpr uint64_t MostSteps = 10000000;

bool isOnALine(const trace::FunctionInfo &F, uint32_t Location) {
  return Location && F.location(Location).Line;
}

/// That of the jump which ends the block, as near as is known.
uint32_t lastLocation(const trace::FunctionInfo &F, const Block &B) {
  for (const Piece &P : reverse(B.Pieces))
    for (const trace::Cost &C : reverse(P.Costs))
      if (isOnALine(F, C.Location))
        return C.Location;
  return 0;
}

/// \p Location as the function of \p Viewer sees it: inlined code is on the
/// line of its call. Zero if it is outside that function.
uint32_t seenFrom(const trace::FunctionInfo &F, uint32_t Location,
                  uint32_t Viewer) {
  while (Location &&
         F.location(Location).InlinedAt != F.location(Viewer).InlinedAt)
    Location = F.location(Location).InlinedAt;
  return isOnALine(F, Location) ? Location : 0;
}

/// The first line that is not the branch's own, up to the next choice.
uint32_t destinationOf(const trace::FunctionInfo &F, ArrayRef<Block> Blocks,
                       uint32_t To, uint32_t From) {
  constexpr unsigned MostBlocks = 4;
  uint32_t Found = 0;
  for (unsigned Seen = 0; Seen != MostBlocks; ++Seen) {
    for (const Piece &P : Blocks[To].Pieces)
      for (const trace::Cost &C : P.Costs)
        if (uint32_t Location = seenFrom(F, C.Location, From))
          if (Found = Location; Found != From)
            return Found;
    if (Found || Blocks[To].Jumps.size() != 1)
      break;
    To = Blocks[To].Jumps.front().To;
  }
  return Found;
}

class LoopSearch {
public:
  LoopSearch(const trace::FunctionInfo &F, ArrayRef<Block> Blocks)
      : F(F), Blocks(Blocks), States(Blocks.size()) {}

  std::vector<Loop> run() {
    // Landing pads and the targets of computed jumps have no jump into them.
    for (uint32_t Start = 0; Start != Blocks.size(); ++Start)
      if (!States[Start].Entered)
        walk(Start);
    std::vector<Loop> Loops;
    for (uint32_t Head = 0; Head != Blocks.size() && Steps < MostSteps; ++Head)
      if (std::optional<Loop> L = loopAt(Head))
        Loops.push_back(std::move(*L));
    return Loops;
  }

private:
  struct State {
    /// When the walk came to the block and when it left, from one.
    uint32_t Entered = 0, Left = 0;
    /// The latest loop that it was found to be in.
    uint32_t Head = UINT32_MAX;
  };

  void walk(uint32_t Start) {
    SmallVector<std::pair<uint32_t, uint32_t>> Path{{Start, 0}};
    States[Start].Entered = ++Clock;
    while (!Path.empty()) {
      auto &[At, Next] = Path.back();
      if (Next == Blocks[At].Jumps.size()) {
        States[Path.pop_back_val().first].Left = ++Clock;
      } else if (uint32_t To = Blocks[At].Jumps[Next++].To;
                 !States[To].Entered) {
        States[To].Entered = ++Clock;
        Path.emplace_back(To, 0);
      }
    }
  }

  bool isBelow(uint32_t At, uint32_t Head) const {
    return States[At].Entered >= States[Head].Entered &&
           States[At].Left <= States[Head].Left;
  }

  std::vector<uint32_t> markMembers(uint32_t Head,
                                    SmallVector<uint32_t> Pending) {
    std::vector<uint32_t> Members{Head};
    States[Head].Head = Head;
    for (; !Pending.empty(); ++Steps)
      if (uint32_t At = Pending.pop_back_val();
          States[At].Head != Head && isBelow(At, Head)) {
        States[At].Head = Head;
        Members.push_back(At);
        append_range(Pending, Blocks[At].Sources);
      }
    return Members;
  }

  /// Nothing if the block has no way out of the loop.
  std::optional<uint64_t> exitsFrom(uint32_t At, uint32_t Head) const {
    std::optional<uint64_t> Count;
    for (Jump J : Blocks[At].Jumps)
      if (States[J.To].Head != Head)
        Count = Count.value_or(0) + J.Count;
    return Count;
  }

  /// The passes that fail the test at the top, which may take several blocks.
  uint64_t countFailedTests(uint32_t Head, uint32_t Location) const {
    uint64_t Count = 0;
    SmallVector<uint32_t> Test{Head};
    constexpr size_t MostBlocks = 32;
    for (size_t I = 0; I != Test.size() && I != MostBlocks; ++I) {
      Count += exitsFrom(Test[I], Head).value_or(0);
      for (Jump J : Blocks[Test[I]].Jumps)
        if (uint32_t Last = lastLocation(F, Blocks[J.To]);
            States[J.To].Head == Head && !is_contained(Test, J.To) &&
            (!Last || seenFrom(F, Last, Location) == Location))
          Test.push_back(J.To);
    }
    return Count;
  }

  std::optional<Loop> loopAt(uint32_t Head) {
    SmallVector<uint32_t> Latches;
    uint64_t Returns = 0, MostReturns = 0;
    uint32_t Latch = Head;
    for (uint32_t From : Blocks[Head].Sources) {
      if (!isBelow(From, Head) || is_contained(Latches, From))
        continue;
      uint64_t Count = 0;
      for (Jump J : Blocks[From].Jumps)
        Count += J.To == Head ? J.Count : 0;
      if (Latches.empty() || Count > MostReturns)
        std::tie(Latch, MostReturns) = std::pair(From, Count);
      Latches.push_back(From);
      Returns += Count;
    }
    uint64_t Passes = Blocks[Head].count();
    if (Latches.empty() || Passes <= Returns)
      return std::nullopt;

    Loop Found{lastLocation(F, Blocks[Latch]), Passes - Returns, Passes,
               markMembers(Head, Latches)};
    if (!exitsFrom(Latch, Head)) {
      uint32_t Top = lastLocation(F, Blocks[Head]);
      if (!Found.Location || (Top && exitsFrom(Head, Head)))
        Found.Location = Top;
      if (Found.Location && seenFrom(F, Top, Found.Location) == Found.Location)
        Found.Trips -= std::min(Passes, countFailedTests(Head, Found.Location));
    }
    return Found.Location ? std::optional(Found) : std::nullopt;
  }

  const trace::FunctionInfo &F;
  ArrayRef<Block> Blocks;
  std::vector<State> States;
  uint32_t Clock = 0;
  uint64_t Steps = 0;
};

} // namespace

std::vector<Branch> findBranches(const trace::FunctionInfo &F,
                                 ArrayRef<Block> Blocks) {
  std::vector<Branch> Result;
  for (const Block &B : Blocks) {
    uint32_t Location = B.Jumps.size() > 1 ? lastLocation(F, B) : 0;
    if (!Location)
      continue;
    Result.push_back({Location, B.Jumps});
    for (Jump &J : Result.back().Ways)
      J.To = destinationOf(F, Blocks, J.To, Location);
  }
  return Result;
}

std::vector<Loop> findLoops(const trace::FunctionInfo &F,
                            ArrayRef<Block> Blocks) {
  return LoopSearch(F, Blocks).run();
}

} // namespace footfall::profile
