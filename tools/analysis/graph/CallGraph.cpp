// Calls give the counts. Costs come from each function's outermost contexts, so
// the arcs into a function add up to its total.
//
// The parts that make the arcs are sorted, and then those of each arc are added
// up. A hash table of all arcs would take more memory, and miss the cache more.

#include "analysis/graph/CallGraph.h"
#include "analysis/totals/Recursion.h"
#include "analysis/totals/Stated.h"

#include <numeric>

using namespace llvm;

namespace footfall::analysis {
namespace {

struct Part {
  Index Callee;
  profile::Position Site;
  /// A context, a call or a stated total, numbered in that order.
  Index Number;

  auto key() const { return std::tie(Callee, Site); }
};

class GraphBuilder {
public:
  GraphBuilder(const Profile &P, Detail Level, ArcScope Scope)
      : P(P), Level(Level), Scope(Scope), FirstCall(P.Contexts.size()),
        FirstStated(FirstCall + P.Calls.size()), HasCost(P.Contexts.size()),
        Reenters(P.Calls.size()) {
    StatedTotals Stated(P);
    Outermost Outer(P.Functions.size());
    std::vector<bool> IsInner(P.Contexts.size());
    for (auto [I, C] : enumerate(P.Contexts)) {
      if (C.Function == None)
        continue;
      IsInner[I] = !Outer.visit(C.Function, I, C);
      HasCost[I] =
          !IsInner[I] && !Stated.hasArcTo(C, P.Contexts[C.Parent].Function);
    }
    for (auto [I, C] : enumerate(P.Calls))
      Reenters[I] = IsInner[C.To] || leadsBack(P, C);
  }

  std::vector<Arc> run() const {
    // A counting sort by caller, with None last.
    size_t Last = P.Functions.size();
    std::vector<Index> Ends(Last + 2);
    forEachPart(
        [&](size_t Caller, Part) { ++Ends[std::min(Caller, Last) + 1]; });
    std::partial_sum(Ends.begin(), Ends.end(), Ends.begin());
    std::vector<Part> Parts(Ends.back());
    forEachPart([&](size_t Caller, Part Each) {
      Parts[Ends[std::min(Caller, Last)]++] = Each;
    });

    std::vector<Arc> Arcs;
    Arcs.reserve(Parts.size());
    for (size_t Caller = 0; Caller <= Last; ++Caller) {
      MutableArrayRef<Part> Own(Parts.data() + (Caller ? Ends[Caller - 1] : 0),
                                Parts.data() + Ends[Caller]);
      sort(Own, [](const Part &A, const Part &B) { return A.key() < B.key(); });
      for (auto [I, Each] : enumerate(Own)) {
        constexpr size_t Ahead = 24;
        if (size_t Later = &Each - Parts.data() + Ahead; Later < Parts.size())
          prefetch(Parts[Later].Number);
        if (!I || Each.key() != Own[I - 1].key())
          Arcs.push_back({Caller == Last ? None : static_cast<Index>(Caller),
                          Each.Callee, Each.Site});
        add(Arcs.back(), Each.Number);
      }
    }
    return Arcs;
  }

private:
  template <typename Visitor> void forEachPart(Visitor Visit) const {
    auto Offer = [&](Index Caller, Index Callee, profile::Position Site,
                     size_t Number) {
      // A flat profile's functions hang from the top for want of any callers.
      if (Callee != None && (Caller != None || P.HasTotals) &&
          Scope.has(Caller, Callee, Site))
        Visit(Caller,
              Part{Callee, Level == Detail::BySite ? Site : profile::Position(),
                   static_cast<Index>(Number)});
    };
    for (auto [I, C] : enumerate(P.Contexts))
      if (HasCost[I])
        Offer(P.Contexts[C.Parent].Function, C.Function, C.Site, I);
    for (auto [I, C] : enumerate(P.Calls))
      Offer(P.Contexts[C.From].Function, P.Contexts[C.To].Function, C.Site,
            FirstCall + I);
    for (auto [I, S] : enumerate(P.Stated))
      if (S.Caller != None)
        Offer(S.Caller, S.Callee, S.Site, FirstStated + I);
  }

  /// One caller's parts are scattered over the profile.
  void prefetch(Index Number) const {
    if (Number < FirstCall) {
      __builtin_prefetch(&P.Contexts[Number]);
      __builtin_prefetch(P.self(Number).Before);
      __builtin_prefetch(P.self(Number).After);
    } else if (Number < FirstStated) {
      __builtin_prefetch(&P.Calls[Number - FirstCall]);
    }
  }

  void add(Arc &To, Index Number) const {
    if (Number < FirstCall) {
      To.Total += costOfCall(P, Number);
    } else if (Number >= FirstStated) {
      To.Total += P.Stated[Number - FirstStated].Total;
    } else {
      To.Total.at(metric::Calls) += P.Calls[Number - FirstCall].Count;
      To.ReentersCallee |= Reenters[Number - FirstCall];
    }
  }

  const Profile &P;
  Detail Level;
  ArcScope Scope;
  size_t FirstCall, FirstStated;
  /// By context: it gives its arc its cost. By call: the callee is already on
  /// the stack.
  std::vector<bool> HasCost, Reenters;
};

} // namespace

std::vector<Arc> buildCallGraph(const Profile &P, Detail Level,
                                ArcScope Scope) {
  return GraphBuilder(P, Level, Scope).run();
}

uint64_t wholeOfArcs(const Figures &Function, ArrayRef<Arc> Arcs, MetricId Of) {
  uint64_t Sum = 0;
  for (const Arc &A : Arcs)
    Sum += A.Total[Of];
  return Of == metric::Calls ? Sum : std::max(Sum, Function.Total[Of]);
}

Values costOfCall(const Profile &P, Index Context) {
  Values Cost = P.total(Context);
  Cost.at(metric::Calls) = 0;
  return Cost;
}

} // namespace footfall::analysis
