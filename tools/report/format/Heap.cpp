// The terminal and the viewer use the same words.

#include "report/format/Heap.h"
#include "report/format/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace footfall::report {

std::string describeHeap(const Profile &P, const Values &Sum) {
  if (!P.Metrics.findOfHeap(profile::Allocations))
    return {};
  auto Of = [&](StringRef Name) {
    std::optional<MetricId> Id = P.Metrics.findOfHeap(Name);
    return Id ? Sum[*Id] : 0;
  };
  bool IsRunning = any_of(P.Sets, [](auto &S) { return S.Run.IsRunning; });
  bool IsOfOne = all_of(P.Sets, [&](auto &S) {
    return S.Run.Lineage.front() == P.Sets[0].Run.Lineage.front();
  });
  std::string Text = formatv(
      "Heap: {0} of {1}, {2} of them temporary; a peak of {3}{7}; {4} in {5} "
      "live {6}.",
      formatCount(Of(profile::Allocations), "allocation"),
      formatBytes(Of(profile::Allocated)), formatCount(Of(profile::Temporary)),
      formatBytes(Of(profile::Peak)), formatBytes(Of(profile::Leaked)),
      formatCount(Of(profile::LeakedBlocks), "block"),
      IsRunning ? "now" : "at the end", IsOfOne ? "" : " in one process");
  if (uint64_t Bytes = Of(file::MappedMetric))
    Text += " Apart from it, " + formatBytes(Bytes) + " were mapped.";
  return Text;
}

std::string describeSizes(const analysis::HeapSite &Site) {
  if (none_of(Site.BySize, std::identity()))
    return {};
  auto [First, Last] = Site.usualSizes();
  std::string Most = formatBytes(file::largestInClass(Last)),
              Least = First ? formatBytes(file::largestInClass(First - 1) + 1)
                            : "0 B";
  return Last + 1 == file::NumSizeClasses ? Least + " up"
         : First                          ? Least + " to " + Most
                                          : "up to " + Most;
}

} // namespace footfall::report
