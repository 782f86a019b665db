// Visits every place in a Profile that refers to a function or a metric.

#include "profile/Renumber.h"

using namespace llvm;

namespace footfall::profile {

void renumberFunctions(Profile &P, ArrayRef<Index> Ids) {
  auto Renumber = [&](Index &Function) {
    if (Function != None)
      Function = Ids[Function];
  };
  for (Context &C : P.Contexts)
    Renumber(C.Function);
  for (Line &L : P.Lines)
    Renumber(L.Function);
  for (StatedTotal &S : P.Stated) {
    Renumber(S.Caller);
    Renumber(S.Callee);
  }
  for_each(P.FunctionOfBody, Renumber);
  for (Set &S : P.Sets) {
    if (S.Events)
      S.Events->Slots.renumber(Ids);
    if (S.Heap)
      for (std::vector<Index> &Stack : S.Heap->Stacks)
        for_each(Stack, Renumber);
  }
}

static void renumberMetrics(Profile &P, ArrayRef<MetricId> Ids) {
  auto Renumbered = [&](const Values &Old) {
    Values New;
    for (MetricId Of = 0; Of != Old.size(); ++Of)
      New.at(Ids[Of]) += Old.raw(Of);
    return New;
  };
  ValueTable Own;
  Own.reserve(P.Contexts.size(), *max_element(Ids) + 1);
  for (Index I = 0; I != P.Contexts.size(); ++I)
    Own.add(I, Renumbered(P.self(I)));
  P.Sums = RunningSums(std::move(Own), P.Contexts.size());
  for (Line &L : P.Lines)
    L.Self = Renumbered(L.Self);
  for (StatedTotal &S : P.Stated)
    S.Total = Renumbered(S.Total);
  for (Spot &S : P.Spots)
    S.Of = Ids[S.Of];
  if (P.LeftOut)
    P.LeftOut = Renumbered(*P.LeftOut);
  if (P.Chosen)
    P.Chosen = Ids[*P.Chosen];
}

void shareMetrics(Profile &First, Profile &Second) {
  MetricList All = First.Metrics;
  std::vector<MetricId> Ids;
  for (auto [Of, M] : enumerate(Second.Metrics))
    Ids.push_back(Of < metric::NumUsual ? Of : All.add(M));
  for (Metric &M : All)
    M.IsPresent = false;
  append_range(First.Metrics, drop_begin(All, First.Metrics.size()));
  for (auto [M, Id] : zip_equal(Second.Metrics, Ids)) {
    M.Name = All[Id].Name;
    All[Id] = M;
  }
  Second.Metrics = std::move(All);
  if (any_of(enumerate(Ids), [](auto Id) { return Id.index() != Id.value(); }))
    renumberMetrics(Second, Ids);
}

} // namespace footfall::profile
