// Estimates a tree of contexts from a call graph, on the assumption that a
// function behaves alike wherever it is called from.
//
// Callers come first. By a node's turn all its contexts exist, each with the
// weight that reached it. Its own cost is dealt out among them, and so is each
// arc that leaves it, which makes the callee's contexts.
//
// The number of paths can be exponential in the size of the graph. So an arc
// goes only to some of its caller's contexts: a few for every arc, and more in
// proportion to its cost. They are the heaviest, and a fair sample of the rest.
//
// Where samples have shown a node's contexts, they outweigh that assumption.

#include "profile/Graph.h"

#include <cmath>
#include <numbers>
#include <numeric>

using namespace llvm;

namespace footfall::profile {
namespace {

/// The contexts that a graph gets beyond one for each arc.
constexpr uint64_t SpareForEachArc = 32, MostSpare = 500'000;
/// Of looking for the ancestors that recursive calls lead to.
constexpr uint64_t MostSteps = 30'000'000;

double sizeOf(const Values &V) {
  for (MetricId Of : {metric::Cycles, metric::Time})
    if (V.raw(Of))
      return static_cast<double>(V.raw(Of));
  return static_cast<double>(V.raw(metric::Samples));
}

class Spreader {
public:
  Spreader(Graph &G, const std::vector<Context> &Contexts, Index First,
           Unfolder &To)
      : G(G), Contexts(Contexts), First(First), To(To), Leaving(G.Nodes.size()),
        Places(G.Nodes.size()) {}

  void run(Index Top) {
    IsForward = breakCycles(G);
    for (auto [I, A] : enumerate(G.Arcs))
      Leaving[A.From].push_back(I);
    std::vector<Index> Order = callersFirst();
    allotContexts(Order);
    Places[Graph::Top].push_back({Top, 1});
    for (Index Node : Order)
      spread(Node);
  }

private:
  struct Place {
    Index Context;
    double Weight;
  };

  static std::vector<double> weightsOf(ArrayRef<Place> Some) {
    std::vector<double> Weights;
    for (const Place &P : Some)
      Weights.push_back(P.Weight);
    return Weights;
  }

  std::vector<Index> callersFirst() const {
    std::vector<Index> NumCallers(G.Nodes.size()), Order{Graph::Top};
    for (auto [I, A] : enumerate(G.Arcs))
      NumCallers[A.To] += IsForward[I];
    for (size_t Next = 0; Next != Order.size(); ++Next)
      for (Index Arc : Leaving[Order[Next]])
        if (IsForward[Arc] && !--NumCallers[G.Arcs[Arc].To])
          Order.push_back(G.Arcs[Arc].To);
    return Order;
  }

  void allotContexts(ArrayRef<Index> Order) {
    std::vector<double> Incoming(G.Nodes.size()), Totals(G.Nodes.size());
    std::vector<double> Costs(G.Arcs.size());
    for (auto [I, A] : enumerate(G.Arcs))
      Incoming[A.To] += IsForward[I] ? A.Weight : 0;
    for (Index Node : reverse(Order)) {
      Totals[Node] = sizeOf(G.Nodes[Node].Self);
      for (Index Arc : Leaving[Node])
        if (const Graph::Arc &A = G.Arcs[Arc]; IsForward[Arc] && A.Weight > 0)
          Totals[Node] += Costs[Arc] = Totals[A.To] * A.Weight / Incoming[A.To];
    }
    uint64_t Half = std::min(SpareForEachArc * G.Arcs.size(), MostSpare) / 2;
    Allotted = apportion(Half, Costs);
    for (uint64_t &Count : Allotted)
      Count += 1 + Half / G.Arcs.size();
  }

  /// Heaviest first, and each once.
  std::vector<Place> placesOf(Index Node) {
    std::vector<Place> Own = std::move(Places[Node]);
    if (ArrayRef Seen = G.Nodes[Node].Sightings; !Seen.empty()) {
      // Its own samples say most. Its calls, and the samples below it, each say
      // as much as one of those.
      double ByCalls = sumOf(Own), Below = 0;
      for (Place &P : Own)
        P.Weight = ByCalls > 0 ? P.Weight / ByCalls : 0;
      for (const Graph::Sighting &S : Seen)
        Below += S.Total;
      for (auto [Context, Self, Total] : Seen)
        Own.push_back({Context, Self + (Below > 0 ? Total / Below : 0)});
    }
    sort(Own, [](Place A, Place B) { return A.Context < B.Context; });
    std::vector<Place> Joined;
    for (Place P : Own)
      if (!Joined.empty() && Joined.back().Context == P.Context)
        Joined.back().Weight += P.Weight;
      else
        Joined.push_back(P);
    sort(Joined, [](Place A, Place B) {
      return std::tie(B.Weight, A.Context) < std::tie(A.Weight, B.Context);
    });
    return Joined;
  }

  static double sumOf(ArrayRef<Place> Some) {
    double Sum = 0;
    for (Place P : Some)
      Sum += P.Weight;
    return Sum;
  }

  /// At most \p Most of them, which carry the weight of all. \p Before has the
  /// sum of the weights before each, and then of them all.
  std::vector<Place> choose(ArrayRef<Place> All, ArrayRef<double> Before,
                            size_t Most) {
    if (All.size() <= Most || Before.back() <= 0)
      return All.take_front(Most);
    std::vector<Place> Chosen;
    auto Step = [&] {
      return (Before.back() - Before[Chosen.size()]) /
             static_cast<double>(Most - Chosen.size());
    };
    while (Chosen.size() != Most && All[Chosen.size()].Weight >= Step())
      Chosen.push_back(All[Chosen.size()]);
    if (Chosen.size() == Most)
      return Chosen;
    // Multiples of the golden ratio fall evenly, and are the same in each run.
    Phase = std::fmod(Phase + std::numbers::phi, 1);
    double Stride = Step(), At = Before[Chosen.size()] + Phase * Stride;
    for (; Chosen.size() != Most; At += Stride)
      Chosen.push_back(
          {All[upper_bound(Before.drop_back(), At) - Before.begin() - 1]
               .Context,
           Stride});
    return Chosen;
  }

  void spread(Index Node) {
    std::vector<Place> Own = placesOf(Node);
    std::vector<double> Weights = weightsOf(Own), Before{0};
    std::partial_sum(Weights.begin(), Weights.end(),
                     std::back_inserter(Before));
    if (Node != Graph::Top)
      To.deal(Node,
              to_vector(map_range(Own, [](Place P) { return P.Context; })),
              Weights);

    for (Index Arc : Leaving[Node]) {
      const Graph::Arc &A = G.Arcs[Arc];
      std::vector<Place> Callers = A.Caller == None
                                       ? choose(Own, Before, Allotted[Arc])
                                       : std::vector<Place>{{A.Caller, 1}};
      if (IsForward[Arc])
        append_range(Places[A.To], descend(A, Callers));
      // Without an ancestor, the callee's cost is all elsewhere. But its calls
      // have to be kept.
      else if (!recur(A, Own, Callers.size()))
        descend(A, Callers);
    }
  }

  std::vector<Place> descend(const Graph::Arc &A, ArrayRef<Place> Callers) {
    std::vector<Place> Made;
    for (auto [Caller, Calls] :
         zip_equal(Callers, apportion(A.Count, weightsOf(Callers))))
      if (Calls || !A.Count)
        Made.push_back({To.descend(Caller.Context, A, Calls), Caller.Weight});
    double Sum = sumOf(Made);
    for (Place &P : Made)
      P.Weight = Sum > 0 ? A.Weight * (P.Weight / Sum)
                         : A.Weight / static_cast<double>(Made.size());
    return Made;
  }

  Index findAncestor(Index Context, Index Function) {
    for (; Context != None && Context >= First && ++Steps < MostSteps;
         Context = Contexts[Context].Parent)
      if (Contexts[Context].Function == Function)
        return Context;
    return None;
  }

  bool recur(const Graph::Arc &A, ArrayRef<Place> Callers, size_t Most) {
    // A popular function has thousands of contexts, and as many arcs.
    constexpr size_t TriesForEach = 16;
    std::vector<Call> Backs;
    std::vector<double> Weights;
    for (const Place &P : Callers.take_front(Most * TriesForEach)) {
      Index Ancestor = findAncestor(P.Context, G.Nodes[A.To].Function);
      if (Ancestor != None) {
        Backs.push_back({P.Context, Ancestor, A.Site, 0, A.InlinedSite});
        Weights.push_back(P.Weight);
      }
      if (Backs.size() == Most || Steps >= MostSteps)
        break;
    }
    for (auto [Back, Calls] : zip_equal(Backs, apportion(A.Count, Weights)))
      if (Back.Count = Calls; Calls || !A.Count)
        To.recur(Back);
    return !Backs.empty();
  }

  Graph &G;
  const std::vector<Context> &Contexts;
  Index First;
  Unfolder &To;
  std::vector<bool> IsForward;
  std::vector<std::vector<Index>> Leaving;
  /// For each arc, the most contexts that it may be dealt out to.
  std::vector<uint64_t> Allotted;
  std::vector<std::vector<Place>> Places;
  uint64_t Steps = 0;
  double Phase = 0;
};

} // namespace

std::vector<uint64_t> apportion(uint64_t Amount, ArrayRef<double> Weights) {
  // Keeps an error in the last digit from rounding a whole part up.
  constexpr long double Slack = 1e-6;
  long double Whole = std::accumulate(Weights.begin(), Weights.end(), 0.0L);
  long double SoFar = 0;
  std::vector<uint64_t> Parts(Weights.size());
  for (uint64_t I = 0, Given = 0; I != Parts.size() && Given != Amount; ++I) {
    SoFar += Whole > 0 ? Weights[I] : 1;
    long double Due = Amount * (SoFar / (Whole > 0 ? Whole : Parts.size()));
    uint64_t UpTo = I + 1 == Parts.size() || Due >= Amount
                        ? Amount
                        : static_cast<uint64_t>(std::ceil(Due - Slack));
    Parts[I] = UpTo - std::exchange(Given, UpTo);
  }
  return Parts;
}

void Unfolder::unfold(Graph &G, const std::vector<Context> &Contexts, Index Top,
                      Index First) {
  Spreader(G, Contexts, First, *this).run(Top);
}

} // namespace footfall::profile
