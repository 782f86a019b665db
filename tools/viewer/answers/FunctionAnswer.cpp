// One function's figures, and its callers and callees by call site.

#include "viewer/answers/Reply.h"

using namespace llvm;
using footfall::analysis::Arc;

namespace footfall::viewer {
namespace {

constexpr size_t MostNeighbours = 200, MostSites = 20;

struct Neighbour {
  Index Id = None;
  Tallies Sum;
  bool Reenters = false;
  /// The new profile's. Lines move, so the old one's are only in the sum.
  std::vector<const Arc *> Sites;
};

class Neighbours {
public:
  explicit Neighbours(Reply &R) : R(R) {}

  void add(Side S, Index Function, const Arc &A) {
    Index Id = R.Of.Functions.idOf(S, Function);
    auto [It, IsNew] = Known.try_emplace(Id, All.size());
    if (IsNew)
      All.push_back({Id});
    Neighbour &Other = All[It->second];
    viewer::add(Other.Sum[S], A.Calls, A.Total);
    Other.Reenters |= A.ReentersCallee;
    if (S == Side::New && A.Site.File != None)
      Other.Sites.push_back(&A);
  }

  void write(StringRef Name, StringRef CountName) {
    auto Weigh = [&](const Neighbour &N) {
      Tally New = N.Sum.New.value_or(Tally()),
            Old = N.Sum.Old.value_or(Tally());
      return std::tuple(New.total(R.By) + Old.total(R.By), New.Calls, N.Id);
    };
    sort(All, [&](auto &A, auto &B) { return Weigh(A) > Weigh(B); });
    R.Out.attribute(CountName, All.size());
    All.resize(std::min(All.size(), MostNeighbours));
    R.objects(Name, All, [&](const Neighbour &Other) {
      if (Other.Id != None)
        R.Out.attribute("id", R.mention(Other.Id));
      R.flag("reenters", Other.Reenters);
      R.arcCosts(Other.Sum);
      writeSites(Other.Sites);
    });
  }

private:
  void writeSites(std::vector<const Arc *> Sites) {
    auto Weigh = [&](const Arc *A) {
      return std::tuple(valueOf(R.By, A->Total, A->Calls), A->Calls, A->Site);
    };
    sort(Sites,
         [&](const Arc *A, const Arc *B) { return Weigh(A) > Weigh(B); });
    R.objects("sites", ArrayRef(Sites).take_front(MostSites),
              [&](const Arc *A) {
                Tallies Own;
                viewer::add(Own.New, A->Calls, A->Total);
                R.place("place", Side::New, A->Site);
                R.arcCosts(Own);
              });
  }

  Reply &R;
  std::vector<Neighbour> All;
  /// Wider than an index, since None is one of a DenseMap's own values.
  DenseMap<uint64_t, size_t> Known;
};

} // namespace

Error answerFunction(Reply &R) {
  Expected<Index> Id = R.function();
  if (!Id)
    return Id.takeError();
  Roster &Functions = R.Of.Functions;
  Side Own = Functions.sideOf(*Id);
  const profile::Function &F =
      R.Shown.profile(Own).Functions[Functions.indexOf(Own, *Id)];
  R.Out.attribute("id", R.mention(*Id));
  R.text("name", F.Name);
  R.text("symbol", F.Symbol);
  R.place("start", Own, F.Start);
  R.costs(R.talliesOf(*Id), *Id);

  Sides<std::vector<Arc>> Arcs;
  Neighbours Callers(R), Callees(R);
  for (Side S : R.Shown.sides())
    if (Index Function = Functions.indexOf(S, *Id); Function != None)
      for (const Arc &A : Arcs[S] = R.Shown.Slices[S]->arcsAround(Function)) {
        if (A.Callee == Function)
          Callers.add(S, A.Caller, A);
        if (A.Caller == Function)
          Callees.add(S, A.Callee, A);
      }
  Callers.write("callers", "numCallers");
  Callees.write("callees", "numCallees");
  return Error::success();
}

} // namespace footfall::viewer
