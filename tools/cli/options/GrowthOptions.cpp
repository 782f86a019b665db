// Only two runs are in memory at a time.

#include "cli/options/GrowthOptions.h"
#include "analysis/diff/DiffBuilds.h"
#include "analysis/diff/DiffGate.h"
#include "analysis/heap/HeapSites.h"
#include "analysis/totals/Lookup.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace footfall::analysis;

namespace footfall::cli {
namespace {

constexpr uint64_t UsualStretch = 10;

Expected<uint64_t> readSize(StringRef Text) {
  uint64_t Size = 0;
  if (Text.getAsInteger(10, Size) || !Size || Size > UINT64_MAX / UsualStretch)
    return createStringError("a size is a whole number above 0, not '" + Text +
                             "'");
  return Size;
}

Error readRuns(ArrayRef<std::string> RunWords,
               std::map<uint64_t, std::string> &Runs) {
  for (StringRef Word : RunWords) {
    auto [Number, Path] = Word.split('=');
    if (Path.empty())
      return createStringError("a run is SIZE=PATH, as in 1000=small/, not '" +
                               Word + "'");
    Expected<uint64_t> Size = readSize(Number);
    if (!Size)
      return Size.takeError();
    if (!Runs.try_emplace(*Size, Path).second)
      return createStringError(
          "the size " + Number +
          " is given twice; each run needs a size of its own");
  }
  if (Runs.size() < FewestSizes)
    return createStringError(
        formatv("it takes runs at {0} sizes or more to tell an order, and 5 "
                "are better; got {1}",
                FewestSizes, Runs.size()));
  return Error::success();
}

Expected<MetricId> load(const GrowthOptions &Wanted, const InputOptions &Inputs,
                        const Sides<std::string> &Paths, Comparable &Loaded) {
  if (Error E = Inputs.loadFiltered(Paths.Old).moveInto(Loaded))
    return E;
  MetricId Of = metric::Cycles;
  for (Side S : BothSides) {
    Profile &P = S == Side::Old ? *Loaded.Old : Loaded.New;
    if (Error E =
            findMetric(P, Inputs.Metric.empty() ? "cycles" : Inputs.Metric)
                .moveInto(Of))
      return createStringError(Paths[S] + ": " + toString(std::move(E)));
    if (std::string Loss = findLoss(P, Of);
        !Loss.empty() && !Wanted.AllowsIncomplete)
      return createStringError("a run is incomplete: " + Loss +
                               "; if that is expected, add --allow-incomplete");
    if (Wanted.LiftsHeap)
      liftHeapToUsers(P, Of);
  }
  return Of;
}

} // namespace

Expected<std::string> GrowthOptions::largestPath() const {
  std::map<uint64_t, std::string> Runs;
  if (Error E = readRuns(RunWords, Runs))
    return E;
  return Runs.rbegin()->second;
}

Expected<GrowthOptions::Result>
GrowthOptions::measure(InputOptions Inputs) const {
  std::map<uint64_t, std::string> Runs;
  if (Error E = readRuns(RunWords, Runs))
    return E;
  // The small runs could not leave it out.
  Inputs.Files.KeepsProbeTime = true;
  auto [Largest, ItsPath] = *Runs.rbegin();
  Expected<uint64_t> Later =
      LaterWord.empty() ? Largest * UsualStretch : readSize(LaterWord);
  if (!Later)
    return Later.takeError();
  GrowthSeries Series(std::vector<uint64_t>(make_first_range(Runs).begin(),
                                            make_first_range(Runs).end()));
  Inputs.Files.Paths = {ItsPath};
  Inputs.ReadsLines = false;
  for (auto Run = Runs.begin();;) {
    Comparable Loaded;
    const Sides<std::string> Paths{Run->second, ItsPath};
    Expected<MetricId> Of = load(*this, Inputs, Paths, Loaded);
    if (!Of)
      return Of.takeError();
    Sides<Flat> Flats{flatten(*Loaded.Old), flatten(Loaded.New)};
    Diff D(Loaded.both(), {&Flats.Old, &Flats.New}, Loaded.Files, *Of);
    if (areOfDifferentPrograms(D))
      return createStringError(
          Paths.Old + " and " + Paths.New +
          " are of different programs: few functions are in both");
    Series.add(D);
    if (++Run != std::prev(Runs.end()))
      continue;
    Growth Found = Series.finish(D, *Later);
    if (Found.Rows.empty())
      return createStringError(
          "no function of the largest run has any " + D.metric().Name +
          (Loaded.New.LeftOut ? " left after the filters" : ""));
    return Result{std::move(Loaded.New), std::move(Found)};
  }
}

} // namespace footfall::cli
