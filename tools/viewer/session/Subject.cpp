// Keeps the latest scenes, so that undoing a filter finds its work done, and
// prepares what the page is likely to ask next.

#include "viewer/session/Subject.h"

using namespace llvm;

namespace footfall::viewer {

Subject::Subject(Opening Given, SourceRoots Sources)
    : From(std::move(Given)), Functions(From.Read), Sources(std::move(Sources)),
      Whole(cantFail(Scene::make(From.Read, {}))), LastShown(Whole) {}

Expected<std::shared_ptr<Scene>> Subject::sceneFor(const Selection &Wanted) {
  if (Wanted.ToApply == Whole->Filters)
    return LastShown = Whole;
  auto Known = find_if(Recent, [&](const std::shared_ptr<Scene> &Each) {
    return Each->Filters == Wanted.ToApply;
  });
  if (Known != Recent.end()) {
    Recent.splice(Recent.begin(), Recent, Known);
    return LastShown = *Known;
  }
  // A large profile's scene takes over 100 MB.
  constexpr size_t ManyContexts = 200'000, FewScenes = 1, MostScenes = 3;
  bool IsLarge = Whole->profile().Contexts.size() > ManyContexts;
  Recent.resize(std::min(Recent.size(), IsLarge ? FewScenes : MostScenes));
  if (Error E = Scene::make(From.Read, Wanted.ToApply).moveInto(LastShown))
    return E;
  return Recent.emplace_front(LastShown);
}

DurationsJob &Subject::durations(const Scene &Shown) {
  const Profile &P = Shown.profile();
  std::optional<DurationsJob> &Job =
      Durations[P.Tracks.size() != Whole->profile().Tracks.size()];
  if (!Job || !Job->isOf(P))
    Job.emplace(P);
  return *Job;
}

void Subject::anticipate() {
  std::vector<MetricId> Metrics = LastShown->metrics();
  if (std::exchange(LastShown->IsAnticipated, true) || Metrics.empty())
    return;
  std::vector<Worker::Job> Jobs;
  auto ForScene = [&](auto Job) {
    Jobs.emplace_back([Job, Of = std::weak_ptr(LastShown)] {
      if (std::shared_ptr<Scene> Kept = Of.lock())
        Job(*Kept);
    });
  };
  auto Prepare = [&](auto Job) {
    for (Side S : LastShown->sides())
      ForScene([Job, S](Scene &Of) { Job(*Of.Slices[S]); });
  };
  auto Label = [&](uint32_t Style) {
    Jobs.emplace_back([this, Style] { std::ignore = Functions.labels(Style); });
  };

  // First what the overview needs beside its labels, which it makes itself.
  Prepare([](Slice &S) { S.flat(); });
  ForScene([](Scene &Of) { Of.tree(/*IsBottomUp=*/false); });
  Label(2);
  Prepare([Of = Metrics.front()](Slice &S) { S.trimmedGraph(Of); });
  ForScene([](Scene &Of) { Of.tree(/*IsBottomUp=*/true); });
  Prepare([](Slice &S) { std::ignore = S.groups(analysis::GroupBy::Class); });
  Label(1);
  Anticipator.give(std::move(Jobs));
}

} // namespace footfall::viewer
