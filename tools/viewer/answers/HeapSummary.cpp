// web/api.ts has the fields.

#include "viewer/answers/HeapSummary.h"
#include "analysis/heap/HeapPlot.h"
#include "report/format/Heap.h"
#include "report/format/Summary.h"

using namespace llvm;

namespace footfall::viewer {

/// Those that lead in any of the metrics.
static void writeSites(Reply &R) {
  constexpr size_t MostForEach = 4;
  const Profile &P = R.Shown.profile();
  analysis::HeapSites Sites = analysis::sumHeapSites(P);
  SetVector<const analysis::HeapSite *> Shown;
  for (StringRef Name : {profile::Peak, profile::Leaked, profile::Allocations,
                         profile::Regrowths}) {
    std::vector<const analysis::HeapSite *> Best =
        Sites.sorted(*P.Metrics.findOfHeap(Name));
    Shown.insert(Best.begin(),
                 Best.begin() + std::min(Best.size(), MostForEach));
  }
  R.objects("sites", Shown, [&](const analysis::HeapSite *S) {
    R.Out.attribute("id", R.mention(S->Function));
    R.text("place", report::describePosition(P, S->Where));
    R.text("sizes", report::describeSizes(*S));
    R.values("amounts", [&](MetricId Of) { return S->Amounts[Of]; });
  });
}

void writeHeap(Reply &R) {
  constexpr size_t MostHolders = 5;
  const Profile &P = R.Shown.profile();
  if (!P.Metrics.findOfHeap(profile::Allocations))
    return;
  R.Out.attributeObject("heap", [&] {
    R.text("text", report::describeHeap(P, P.whole()));
    writeSites(R);
    analysis::HeapPlot Plot = analysis::plotHeap(P, MostHolders);
    R.Out.attribute("peak", Plot.Peak);
    R.Out.attributeArray("holders", [&] {
      for (Index F : Plot.Holders)
        R.Out.value(R.mention(F));
    });
    R.objects("moments", Plot.Moments,
              [&](const analysis::HeapPlot::Moment &M) {
                R.Out.attribute("at", M.AtNs);
                R.Out.attribute("bytes", M.Bytes);
                R.Out.attribute("held", json::Array(M.Held));
              });
  });
}

} // namespace footfall::viewer
