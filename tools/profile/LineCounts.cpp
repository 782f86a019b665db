// A line's count is gcov's: how often control came into the line's blocks from
// blocks that are not on it, plus how often it went round a loop among them.
//
// Inlined code counts on its own lines, separately for each copy. It is also on
// the line of its call, which is entered once however the inlined code loops.
//
// The optimiser leaves blocks that are on no line. Passing through one is not
// leaving a line.

#include "profile/LineCounts.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace footfall::profile {
namespace {

/// Bounds the search for loops in a line with very many blocks.
constexpr uint64_t MostLoopSteps = 1000000;

/// The jumps among one line's blocks, from which loops are taken away.
class LoopFinder {
public:
  explicit LoopFinder(size_t NumBlocks) : Jumps(NumBlocks) {}
  void add(uint32_t From, Jump J) { Jumps[From].push_back(J); }

  /// Removes every loop through \p Allowed blocks, and returns their trips.
  uint64_t removeLoops(std::vector<bool> Allowed) {
    uint64_t Trips = 0;
    std::vector<bool> OnPath(Jumps.size());
    for (uint32_t Start = 0; Start != Jumps.size(); ++Start) {
      if (!Allowed[Start])
        continue;
      std::vector<Visit> Path{{Start, 0}};
      OnPath[Start] = true;
      while (!Path.empty() && ++Steps < MostLoopSteps) {
        auto [Block, Next] = Path.back();
        if (Next == Jumps[Block].size()) {
          // No loop passes through it any more.
          Allowed[Block] = OnPath[Block] = false;
          Path.pop_back();
        } else if (Jump J = Jumps[Block][Next]; !J.Count || !Allowed[J.To]) {
          ++Path.back().Next;
        } else if (OnPath[J.To]) {
          Trips += removeLoop(Path, OnPath, J.To);
        } else {
          OnPath[J.To] = true;
          Path.push_back({J.To, 0});
        }
      }
    }
    return Trips;
  }

private:
  struct Visit {
    uint32_t Block, Next;
  };

  /// Leaves the path at the loop's \p Head.
  uint64_t removeLoop(std::vector<Visit> &Path, std::vector<bool> &OnPath,
                      uint32_t Head) {
    size_t First = Path.size() - 1;
    while (Path[First].Block != Head)
      --First;
    uint64_t Trips = UINT64_MAX;
    for (Visit V : drop_begin(Path, First))
      Trips = std::min(Trips, Jumps[V.Block][V.Next].Count);
    for (Visit V : drop_begin(Path, First)) {
      Jumps[V.Block][V.Next].Count -= Trips;
      OnPath[V.Block] = V.Block == Head;
    }
    Path.resize(First + 1);
    return Trips;
  }

  std::vector<SmallVector<Jump, 2>> Jumps;
  uint64_t Steps = 0;
};

class LineCounter {
public:
  LineCounter(const trace::FunctionInfo &F, ArrayRef<Block> Blocks)
      : F(F), Blocks(Blocks), Lines(F.Locations.size() + 1),
        NumLocatedCosts(Blocks.size()) {
    for (auto [I, Where] : enumerate(F.Locations)) {
      Lines[I + 1].Result.Location = I + 1;
      if (!Where.InlinedAt && Where.Line == F.Line && Where.File == F.File)
        FirstLine = I + 1;
    }
  }

  std::vector<LineCount> run(ArrayRef<Piece> LibraryWork) {
    readCode();
    for (const Piece &Work : LibraryWork)
      for (const trace::Cost &C : Work.Costs)
        addCycles(payerFor(C.Location), Work.Count * C.Cycles);
    std::vector<LineCount> Result;
    Result.reserve(Lines.size());
    for (LineState &Line : Lines)
      if (uint32_t At = Line.Result.Location;
          !Line.Members.empty() && (At ? F.location(At).Line : F.Line)) {
        countEntries(Line);
        Result.push_back(Line.Result);
      }
    return Result;
  }

private:
  struct Member {
    uint32_t Block;
    /// Of the first piece of the block that is on the line.
    uint64_t Count;
    /// How many of the block's costs were inlined into the line.
    uint32_t NumInlined = 0;
  };
  struct LineState {
    LineCount Result;
    SmallVector<Member, 2> Members;
  };

  Member &join(uint32_t Location, Member New) {
    auto &Members = Lines[Location].Members;
    if (Members.empty() || Members.back().Block != New.Block)
      Members.push_back(New);
    return Members.back();
  }

  void readCode() {
    if (!Blocks.empty())
      join(FirstLine, {0, Blocks.front().count()});
    uint32_t LastLocation = FirstLine;
    for (uint32_t I = 0; I != Blocks.size(); ++I)
      for (auto [Count, Costs, Edge] : Blocks[I].Pieces)
        for (const trace::Cost &C : Costs) {
          // Code of no line is charged to the line before it.
          if (C.Location && F.location(C.Location).Line)
            LastLocation = C.Location;
          addCycles(LastLocation, Count * C.Cycles);
          if (C.Location)
            addLocatedCost(C.Location, {I, Count});
        }
  }

  /// The rewriter may have given a call's instruction to another location of
  /// its line, or to none.
  uint32_t payerFor(uint32_t Call) const {
    auto HasCode = [&](uint32_t At) {
      return !Lines[At].Members.empty() && F.location(At).Line;
    };
    if (!Call || HasCode(Call))
      return Call ? Call : FirstLine;
    for (auto [I, Where] : enumerate(F.Locations))
      if (Where.Line == F.location(Call).Line &&
          Where.File == F.location(Call).File && HasCode(I + 1))
        return I + 1;
    return payerFor(F.location(Call).InlinedAt);
  }

  void addCycles(uint32_t Location, uint64_t Cycles) {
    Lines[Location].Result.Cycles += Cycles;
    while (Location && (Location = F.location(Location).InlinedAt))
      Lines[Location].Result.InlinedCycles += Cycles;
  }

  void addLocatedCost(uint32_t Location, Member In) {
    ++NumLocatedCosts[In.Block];
    Lines[Location].Result.IsPartial |= In.Count == 0;
    join(Location, In);
    while ((Location = F.location(Location).InlinedAt))
      ++join(Location, In).NumInlined;
  }

  bool wasTaken(uint32_t From, uint32_t To) const {
    return any_of(Blocks[From].Jumps,
                  [&](Jump J) { return J.To == To && J.Count; });
  }

  /// Adds each block of no line that is only reached from the line, or that
  /// only leads to it. Either way, no entry is gained or lost by counting it
  /// in.
  void addBlocksOfNoLine(SmallVectorImpl<Member> &Members) const {
    SmallDenseSet<uint32_t, 16> Inside;
    for (const Member &M : Members)
      Inside.insert(M.Block);
    auto LeadsInside = [&](Jump J) {
      return !J.Count || Inside.contains(J.To);
    };
    for (size_t I = 0; I != Members.size(); ++I)
      for (Jump J : Blocks[Members[I].Block].Jumps) {
        const Block &Next = Blocks[J.To];
        auto IsInside = [&](uint32_t From) {
          return Inside.contains(From) || !wasTaken(From, J.To);
        };
        if (J.Count && !NumLocatedCosts[J.To] &&
            any_of(Next.Jumps, [](Jump Out) { return Out.Count; }) &&
            (all_of(Next.Sources, IsInside) ||
             all_of(Next.Jumps, LeadsInside)) &&
            Inside.insert(J.To).second)
          Members.push_back({J.To, Next.count()});
      }
    sort(Members,
         [](const Member &A, const Member &B) { return A.Block < B.Block; });
  }

  void countEntries(LineState &Line) const {
    addBlocksOfNoLine(Line.Members);
    ArrayRef<Member> Members = Line.Members;
    LineCount &Result = Line.Result;
    // Most lines are like this.
    if (Member Only = Members.front();
        Members.size() == 1 && !wasTaken(Only.Block, Only.Block)) {
      Result.Count = Only.Count;
      Result.IsPartial &= Result.Count != 0;
      return;
    }

    std::vector<uint64_t> FromWithin(Members.size());
    std::vector<bool> AllInlined;
    LoopFinder Loops(Members.size());
    for (auto [From, M] : enumerate(Members)) {
      AllInlined.push_back(M.NumInlined == NumLocatedCosts[M.Block]);
      for (Jump J : Blocks[M.Block].Jumps) {
        const Member *To = partition_point(
            Members, [&](const Member &Other) { return Other.Block < J.To; });
        if (To == Members.end() || To->Block != J.To)
          continue;
        J.To = To - Members.begin();
        FromWithin[J.To] += J.Count;
        Loops.add(From, J);
      }
    }

    for (auto [M, Within] : zip_equal(Members, FromWithin))
      Result.Count += atLeastZero(M.Count - Within);
    Loops.removeLoops(AllInlined);
    Result.Count += Loops.removeLoops(std::vector(Members.size(), true));
    Result.IsPartial &= Result.Count != 0;
  }

  const trace::FunctionInfo &F;
  ArrayRef<Block> Blocks;
  /// By location. Zero is free to stand for a first line that has no code.
  std::vector<LineState> Lines;
  std::vector<uint32_t> NumLocatedCosts;
  uint32_t FirstLine = 0;
};

} // namespace

std::vector<LineCount> countLines(const trace::FunctionInfo &F,
                                  ArrayRef<Block> Blocks,
                                  ArrayRef<Piece> LibraryWork) {
  return LineCounter(F, Blocks).run(LibraryWork);
}

} // namespace footfall::profile
