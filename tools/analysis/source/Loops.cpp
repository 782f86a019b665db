// A block is the own code of the smallest loop that has it. What was called
// from a line is shared among that line's sites by their calls.

#include "analysis/source/Loops.h"
#include "analysis/graph/CallGraph.h"
#include "analysis/source/Bodies.h"
#include "analysis/source/Sites.h"
#include "profile/Branches.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

using profile::Position;

class LoopLister {
public:
  explicit LoopLister(const Profile &P) : P(P) {
    for (const Arc &A : buildCallGraph(P, Detail::BySite)) {
      Called &Sum = Lines[{A.Caller, A.Site}];
      Sum.Calls += A.calls();
      Sum.Cycles += A.Total[metric::Cycles];
    }
  }

  std::vector<LoopFigures> run() {
    forEachBody(P, {.HasNotes = true}, [&](const SolvedBody &B) { add(B); });
    std::vector<LoopFigures> All;
    for (Sum &Each : make_second_range(Sums)) {
      if (2 * Each.Remarked <= Each.Self)
        Each.Remark.reset();
      All.push_back(Each);
    }
    return All;
  }

private:
  struct Called {
    uint64_t Calls = 0, Cycles = 0;
  };
  struct Sum : LoopFigures {
    /// The own cycles of the copies that have a remark.
    uint64_t Remarked = 0;
  };
  struct Cycles {
    uint64_t Own = 0, Below = 0;
  };

  /// By block.
  std::vector<Cycles> price(const SolvedBody &B) const {
    std::vector<Cycles> OfEdge(B.Counts.size()), OfBlock;
    for (auto [C, G] : zip_first(B.calls(), B.Of.Gauges)) {
      OfEdge[C.Edge].Own = C.LibraryCycles;
      if (auto It = Lines.find({B.Function, G.At.Where});
          It != Lines.end() && C.Count)
        OfEdge[C.Edge].Below = __uint128_t{It->second.Cycles} * C.Count /
                               std::max(It->second.Calls, C.Count);
    }
    for (const profile::Block &Block : B.Blocks) {
      Cycles &Each = OfBlock.emplace_back();
      for (const profile::Piece &Piece : Block.Pieces) {
        Each.Own += OfEdge[Piece.Edge].Own;
        Each.Below += OfEdge[Piece.Edge].Below;
        for (const trace::Cost &C : Piece.Costs)
          Each.Own += Piece.Count * C.Cycles;
      }
    }
    return OfBlock;
  }

  /// The trips of the source that one of the code stands for.
  static uint32_t factorOf(const SolvedBody &B, const profile::Loop &L) {
    // Code of an inner loop that was unrolled has that loop's factor too.
    uint32_t Least = UINT32_MAX;
    if (!B.Info.Notes.Marks.empty())
      for (uint32_t Block : L.Members)
        for (const profile::Piece &Piece : B.Blocks[Block].Pieces)
          for (auto Mark : B.Info.Notes.Marks[Piece.Edge])
            if (Mark.Location == L.Location)
              Least = std::min(Least, Mark.Factor);
    return Least == UINT32_MAX ? 1 : Least;
  }

  void add(const SolvedBody &B) {
    std::vector<profile::Loop> Loops = profile::findLoops(B.Info, B.Blocks);
    if (Loops.empty())
      return;
    std::vector<Cycles> Costs = price(B);
    std::vector<bool> IsOwned(Costs.size());
    // Loops on one line may be one inside the other.
    std::map<Position, std::vector<bool>> IsInTotal;
    sortByRank(Loops, [](const profile::Loop &L) { return ~L.Members.size(); });
    for (const profile::Loop &L : Loops) {
      Position Where = userLineOf(P, B.Of, B.Info, L.Location);
      Sum &To = Sums.try_emplace({B.Function, Where}, Sum{{B.Function, Where}})
                    .first->second;
      std::vector<bool> &IsCounted =
          IsInTotal.try_emplace(Where, Costs.size()).first->second;
      uint64_t Self = 0;
      for (uint32_t Block : L.Members) {
        Self += IsOwned[Block] ? 0 : Costs[Block].Own;
        To.Total +=
            IsCounted[Block] ? 0 : Costs[Block].Own + Costs[Block].Below;
        IsOwned[Block] = IsCounted[Block] = true;
      }
      To.Self += Self;
      // A loop for the remainder follows one that was unrolled.
      To.Entries = std::max(To.Entries, L.Entries);
      To.Trips += L.Trips * factorOf(B, L);
      for (const trace::Remark &R : B.Info.Notes.Remarks)
        if (R.Is != trace::Remark::NotInlined &&
            R.Of == B.Blocks[L.Members[0]].Pieces[0].Edge) {
          To.Remark = R;
          To.Remarked += Self;
        }
    }
  }

  const Profile &P;
  std::map<std::pair<Index, Position>, Called> Lines;
  std::map<std::pair<Index, Position>, Sum> Sums;
};

} // namespace

std::vector<LoopFigures> listLoops(const Profile &P) {
  if (!P.Graphs || P.Graphs->Bodies.empty())
    return {};
  return LoopLister(P).run();
}

} // namespace footfall::analysis
