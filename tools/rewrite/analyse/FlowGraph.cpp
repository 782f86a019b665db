// The graph is of the same kind as the pass's, which pass/plan/FlowGraph.cpp
// explains: blocks are cut after each call, whatever cannot be counted is
// routed through the outside, and counters go on the edges off a spanning tree.
//
// A jump that only sometimes is a tail call, being conditional or indirect,
// leads to an empty piece of code that has the call site's count.

#include "instrument/SpanningTree.h"
#include "rewrite/analyse/LoopDepths.h"
#include "rewrite/analyse/Plan.h"

#include <cmath>

using namespace llvm;
using footfall::file::EdgeKind;
using footfall::file::EdgeSource;
using footfall::file::Outside;
using footfall::instrument::CannotCount;

namespace footfall::rewrite {
namespace {

constexpr double TripsPerLoop = 8, ColdShare = 0.01;
constexpr unsigned DeepestLoop = 8;
/// A counter on a branch that is taken also costs a jump.
constexpr double TakenPenalty = 1.5;
/// Between equals, count in code: there is a choice of places.
constexpr double CodeBonus = 0.99;

class GraphBuilder {
public:
  GraphBuilder(const Module &M, Plan &Out)
      : M(M), Out(Out), F(*Out.F), Live(livenessIn(M, F)) {}

  void run() {
    estimateFrequencies();
    for (const Block &B : F.Blocks) {
      FirstVertex.push_back(NumVertices);
      NumVertices += 2 + count_if(F.codeOf(B).drop_back(),
                                  std::mem_fn(&Instruction::isCall));
    }
    addEdge(Outside, FirstVertex[0], EdgeKind::Jump, 0).Source =
        EdgeSource::Entry;
    for (Index B = 0; B != F.Blocks.size(); ++B) {
      if (F.Blocks[B].IsInTable || F.Blocks[B].IsResumed)
        addEdge(Outside, FirstVertex[B], EdgeKind::Jump, CannotCount);
      addWaysOut(B, addCode(B));
    }
    chooseCounters();
    // The tools take the first of these for those of the calls, in order.
    for (const CallSite &Site : Out.Sites)
      addWork(Site.Instruction);
    for (const Block &B : F.Blocks)
      for (Index I = B.First; I != B.End; ++I)
        if (F.Code[I].Kind == Flow::Next)
          addWork(I);
  }

private:
  void addWork(Index At) {
    if (!priceAt(M, Out, At))
      return;
    Out.Edges.push_back(
        {Outside, Outside, EdgeKind::Code, EdgeSource::Counter, At});
    Out.Counters.push_back({At, Counter::InLibrary});
  }

  void estimateFrequencies() {
    Depths = loopDepths(F.Blocks);
    Predecessors WaysIn = findPredecessors(F.Blocks);
    for (auto [B, Depth] : zip_equal(F.Blocks, Depths)) {
      bool IsCold =
          B.First >= F.Parts[0].Last || F.Code[B.End - 1].Kind == Flow::Stop;
      Frequencies.push_back(
          std::pow(TripsPerLoop, std::min(Depth, DeepestLoop)) *
          (IsCold ? ColdShare : 1));
    }
    for (auto [From, B] : enumerate(F.Blocks))
      for (Index To : {B.Next, B.Taken})
        if (To != None && To > From && WaysIn[To].size() == 1 &&
            !F.Blocks[To].IsInTable)
          Frequencies[To] = frequencyOf(From, To);
  }

  double frequencyOf(Index From, Index To) const {
    const Block &B = F.Blocks[From];
    Index Other = To == B.Next ? B.Taken : B.Next;
    double Share = Other == None                ? 1
                   : Depths[To] > Depths[Other] ? 1 - 1 / TripsPerLoop
                   : Depths[To] < Depths[Other] ? 1 / TripsPerLoop
                                                : 0.5;
    return std::min(Frequencies[From] * Share, Frequencies[To]);
  }

  FlowEdge &addEdge(uint32_t From, uint32_t To, EdgeKind Kind, double Weight,
                    Counter Place = {}) {
    Weights.push_back(Weight);
    Places.push_back(Place);
    return Out.Edges.emplace_back(FlowEdge{From, To, Kind});
  }

  bool isSometimesTailCall(const Instruction &I) const {
    return I.Kind == Flow::Branch ||
           (I.Kind == Flow::IndirectJump && F.HasTables);
  }

  /// Returns the block's last vertex.
  uint32_t addCode(Index Number) {
    const Block &B = F.Blocks[Number];
    uint32_t Vertex = FirstVertex[Number];
    for (Index First = B.First, I = First; I != B.End; ++I) {
      if (I + 1 != B.End && !F.Code[I].isCall())
        continue;
      FlowEdge &Piece = addEdge(Vertex, Vertex + 1, EdgeKind::Code,
                                Frequencies[Number] * CodeBonus);
      Piece.First = std::exchange(First, I + 1);
      Piece.End = I + 1;
      if (Out.siteAt(I) && !isSometimesTailCall(F.Code[I]))
        Piece.Source = EdgeSource::Site;
      ++Vertex;
      if (F.Code[I].isCall())
        addEdge(Vertex, Outside, EdgeKind::Jump, CannotCount);
    }
    return Vertex;
  }

  void addWaysOut(Index Number, uint32_t Vertex) {
    const Block &B = F.Blocks[Number];
    Index At = B.End - 1;
    const Instruction &Last = F.Code[At];
    bool IsBranch = Last.Kind == Flow::Branch;
    if (B.Next != None)
      addEdge(Vertex, FirstVertex[B.Next], EdgeKind::Jump,
              frequencyOf(Number, B.Next), {At, Counter::FallingThrough});
    if (B.Taken != None)
      addEdge(Vertex, FirstVertex[B.Taken], EdgeKind::Jump,
              frequencyOf(Number, B.Taken) * (IsBranch ? TakenPenalty : 1),
              {At, IsBranch ? Counter::Taken : Counter::Before});

    bool HasSite = Out.siteAt(At);
    if (HasSite && isSometimesTailCall(Last)) {
      uint32_t Call = std::exchange(NumVertices, NumVertices + 2);
      addEdge(Vertex, Call, EdgeKind::Jump, CannotCount);
      addEdge(Call, Call + 1, EdgeKind::Code, 0).Source = EdgeSource::Site;
      addEdge(Call + 1, Outside, EdgeKind::Jump, CannotCount);
    }
    bool StaysInside =
        Last.Kind == Flow::Jump
            ? B.Taken != None
            : B.Next != None && (!IsBranch || B.Taken != None || HasSite);
    if (!StaysInside && !Last.isCall())
      addEdge(Vertex, Outside, EdgeKind::Jump, CannotCount);
  }

  /// Any place in a piece will do, so take one where nothing has to be saved.
  Counter cheapestPlace(const FlowEdge &Piece) const {
    constexpr RegisterSet Spare = setOf(Rax) | setOf(Rcx) | setOf(Rdx) |
                                  setOf(Rsi) | setOf(Rdi) | setOf(R8) |
                                  setOf(R9) | setOf(R10) | setOf(R11);
    auto CostAt = [&](Index I) {
      bool KeepsFlags = Live.Before[I] & AllFlags & ~CarryFlag;
      int Missing = 1 + KeepsFlags - popcount(Spare & ~Live.Before[I]);
      return KeepsFlags + 2 * std::max(Missing, 0);
    };
    Index Best = Piece.First;
    for (Index I = Piece.First; I != Piece.End; ++I)
      Best = CostAt(I) < CostAt(Best) ? I : Best;
    return {Best, Counter::Before};
  }

  void chooseCounters() {
    instrument::chooseCounters(Out.Edges, Weights, NumVertices);
    for (auto [E, Place] : zip_equal(Out.Edges, Places))
      if (E.Source == EdgeSource::Counter)
        Out.Counters.push_back(E.Kind == EdgeKind::Code ? cheapestPlace(E)
                                                        : Place);
  }

  const Module &M;
  Plan &Out;
  const Function &F;
  const Liveness Live;
  // By block.
  std::vector<unsigned> Depths;
  std::vector<double> Frequencies;
  std::vector<uint32_t> FirstVertex;
  // By edge.
  std::vector<double> Weights;
  std::vector<Counter> Places;
  uint32_t NumVertices = Outside + 1;
};

} // namespace

std::optional<instrument::LibraryWork> priceAt(const Module &M, const Plan &P,
                                               Index At) {
  const Instruction &I = P.F->Code[At];
  if (I.Kind != Flow::Next) {
    const CallSite *Site = P.siteAt(At);
    return Site && Site->To.Work ? std::optional(*Site->To.Work) : std::nullopt;
  }
  std::optional<Repetition> Repeats = repetitionOf(M.bytesOf(I));
  if (!Repeats)
    return std::nullopt;
  return instrument::priceOfRepeats(Repeats->Copies, Repeats->ItemSize);
}

void planEdges(const Module &M, Plan &Out) {
  GraphBuilder(M, Out).run();
  if (Out.Counters.size() > abi::MaxCounters) {
    Out.Edges.clear();
    Out.Counters.clear();
  }
}

} // namespace footfall::rewrite
