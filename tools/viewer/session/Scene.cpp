// Applies the filters just as a report or a diff does.

#include "viewer/session/Scene.h"
#include "analysis/threads/Waiting.h"

using namespace llvm;

namespace footfall::viewer {

Expected<std::shared_ptr<Scene>> Scene::make(const analysis::Comparable &Read,
                                             const analysis::Filters &Wanted) {
  auto Made = std::make_shared<Scene>(Read, Wanted);
  analysis::Profiles From = Read.both();
  if (Wanted.Range)
    From.Old = nullptr;
  if (none_of(sidesOf(From),
              [&](Side S) { return wouldChange(*From[S], Wanted); })) {
    for (Side S : sidesOf(From))
      Made->Slices[S] = std::make_unique<Slice>(From[S]);
    return Made;
  }
  Expected<Sides<Profile>> Left = applyFilters(From, Wanted);
  if (!Left)
    return Left.takeError();
  for (Side S : sidesOf(From))
    Made->Slices[S] = std::make_unique<Slice>(std::move((*Left)[S]));
  return Made;
}

ArrayRef<Side> Scene::sides() const {
  static constexpr Side NewFirst[] = {Side::New, Side::Old};
  return ArrayRef(NewFirst).take_front(compares() ? 2 : 1);
}

std::vector<MetricId> Scene::metrics() const {
  const Profile &P = profile();
  std::vector<MetricId> Common = P.Metrics.present();
  erase_if(Common, [&](MetricId Of) {
    return compares() && !profile(Side::Old).has(Of);
  });
  // Beside time, they say nothing new.
  if (is_contained(Common, metric::Time))
    erase(Common, metric::Samples);
  if (auto First =
          find(Common, analysis::findWorkMetric(P).value_or(P.mainMetric()));
      First != Common.end())
    std::rotate(Common.begin(), First, First + 1);
  return Common;
}

std::vector<MetricId> Scene::usefulMetrics() const {
  std::vector<MetricId> Useful = metrics();
  MetricId First = Useful.empty() ? 0 : Useful.front();
  erase_if(Useful, [&](MetricId Of) {
    return Of != First && all_of(sides(), [&](Side S) {
             return analysis::isMinorWait(profile(S), Of);
           });
  });
  return Useful;
}

analysis::Diff Scene::changes(MetricId Of) const {
  return {both(), {&Slices.Old->flat(), &Slices.New->flat()}, Read.Files, Of};
}

analysis::CallTree &Scene::tree(bool IsBottomUp) {
  using analysis::CallTree;
  return Trees[IsBottomUp].get([&] {
    return CallTree(both(),
                    IsBottomUp ? CallTree::BottomUp : CallTree::TopDown);
  });
}

analysis::VisibleCalls &Scene::timeline() {
  // The filters were chosen once already, so this cannot fail.
  return Timeline.get([&] {
    return analysis::VisibleCalls(cantFail(choose(Read.both(), Filters)).New);
  });
}

} // namespace footfall::viewer
