// One function's figures, and its callers and callees by call site.

#include "analysis/diff/DiffLines.h"
#include "viewer/answers/Reply.h"

using namespace llvm;
using footfall::analysis::Arc;
using footfall::profile::Position;

namespace footfall::viewer {
namespace {

constexpr size_t MostNeighbours = 200, MostSites = 20;

struct Neighbour {
  Index Function = None;
  Tallies Sum;
  bool Reenters = false;
  Sides<std::vector<Arc>> Sites;
};

/// The arcs at one end of a function, gathered by their other ends.
class Neighbours {
public:
  Neighbours(Reply &R, Index Function, const Sides<std::vector<Arc>> &Around,
             bool AreCallers)
      : R(R), Function(Function), AreCallers(AreCallers) {
    std::map<Index, Neighbour> Known;
    for (Side S : R.Shown.sides())
      for (const Arc &A : Around[S]) {
        Index Other = AreCallers ? A.Caller : A.Callee;
        if ((AreCallers ? A.Callee : A.Caller) != Function ||
            (Other != None && !R.Shown.profile(S).Functions[Other].IsListed))
          continue;
        Neighbour &N = Known.try_emplace(Other, Neighbour{Other}).first->second;
        N.Sum[S] += A.figures();
        N.Reenters |= A.ReentersCallee;
        N.Sites[S].push_back(A);
        if (S == Side::New)
          NewArcs.push_back(A);
      }
    append_range(All, make_second_range(Known));
    analysis::sortByRank(All, [&](const Neighbour &N) {
      return R.rankOf(N.Sum, {R.By, Extent::Total}, R.Q.text("mode"));
    });
    Count = All.size();
    All.resize(std::min(Count, MostNeighbours));
  }

  void write() {
    if (R.Shown.compares())
      pairSites();
    R.Out.attribute(AreCallers ? "numCallers" : "numCallees", Count);
    R.values(AreCallers ? "inCallers" : "inCallees", [&](MetricId Of) {
      return wholeOfArcs(R.talliesOf(Function).New, NewArcs, Of);
    });
    R.objects(AreCallers ? "callers" : "callees", All, [&](const Neighbour &N) {
      if (N.Function != None)
        R.Out.attribute("id", R.mention(N.Function));
      R.flag("reenters", N.Reenters);
      R.costs(N.Sum, {AreCallers ? Function : N.Function, Owner::Arc});
      writeSites(N);
    });
    std::vector<Tallies> Sums;
    Sums.reserve(All.size());
    for (const Neighbour &N : All)
      Sums.push_back(N.Sum);
    R.orders(AreCallers ? "callerOrders" : "calleeOrders", Sums, {"total"});
  }

private:
  void pairSites() {
    std::vector<Index> Callers{Function};
    for (const Neighbour &N : All)
      if (AreCallers && N.Function != None && N.Function != Function)
        Callers.push_back(N.Function);
    OldSites = pairLines(R.Shown.changes(R.By), Callers, nullptr);
  }

  void writeSites(const Neighbour &N) {
    std::vector<Arc> Sites = N.Sites.New;
    erase_if(Sites, [](const Arc &A) { return A.Site.File == None; });
    analysis::sortByRank(Sites, [&](const Arc &A) { return A.rank(R.By); });
    R.objects(
        "sites", ArrayRef(Sites).take_front(MostSites), [&](const Arc &A) {
          Tallies Both{{{}, A.figures()}};
          if (auto Partner = OldSites.find(A.Site); Partner != OldSites.end())
            for (const Arc &Old : N.Sites.Old)
              if (Old.Site == Partner->second)
                Both.Old = Old.figures();
          R.place("place", Side::New, A.Site);
          R.costs(Both, A.owner());
        });
  }

  Reply &R;
  Index Function;
  bool AreCallers;
  std::vector<Neighbour> All;
  size_t Count;
  std::vector<Arc> NewArcs;
  std::map<Position, Position> OldSites;
};

} // namespace

Error answerFunction(Reply &R) {
  Expected<Index> Id = R.function();
  if (!Id)
    return Id.takeError();
  Side Own = R.Of.Functions.sideOf(*Id);
  const profile::Function &F = R.Of.whole().profile(Own).Functions[*Id];
  R.Out.attribute("id", R.mention(*Id));
  R.text("name", F.Name);
  R.text("symbol", F.Symbol);
  R.place("start", Own, F.Start);

  auto RanIn = [&](Scene &Of) {
    return any_of(Of.sides(),
                  [&](Side S) { return Of.Slices[S]->flat().Rows[*Id].Ran; });
  };
  if (RanIn(R.Shown))
    R.costs(R.talliesOf(*Id), {*Id});
  // Filters that were applied as the profile was read leave no way to tell.
  R.flag("filteredOut", !RanIn(R.Shown) && (RanIn(R.Of.whole()) ||
                                            R.Of.whole().profile().LeftOut));

  Sides<std::vector<Arc>> Around;
  for (Side S : R.Shown.sides())
    Around[S] = R.Shown.Slices[S]->arcsIn({*Id});
  for (bool AreCallers : {true, false})
    Neighbours(R, *Id, Around, AreCallers).write();
  return Error::success();
}

} // namespace footfall::viewer
