// One short table for each question about the heap, by the lines of the user's
// own code.

#include "analysis/heap/HeapPlot.h"
#include "report/format/Heap.h"
#include "report/format/Units.h"
#include "report/views/Views.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using footfall::analysis::HeapSite;

namespace footfall::report {
namespace {

class HeapPrinter {
public:
  HeapPrinter(const Page &To, const Profile &P, size_t Limit)
      : To(To), P(P), Limit(Limit), Sites(analysis::sumHeapSites(P)) {}

  void run() {
    using namespace profile;
    print("held the peak", {Peak});
    print("left blocks live", {Leaked, LeakedBlocks});
    print("allocated most often", {Allocations, Temporary, Allocated},
          /*HasDetails=*/true);
    print("moved a growing block again and again", {Regrowths, Allocated});
    print("mapped memory, apart from the heap", {file::MappedMetric});
    if (uint64_t Ns = Sites.TimeNs)
      To.paragraph(
          formatv("Allocating and freeing took {0}, which is {1} of the time.",
                  formatTime(Ns), formatShare(Ns, P.whole()[metric::Time])));
    if (analysis::HeapPlot Plot = analysis::plotHeap(P, 0);
        !Plot.Moments.empty())
      To.paragraph(formatv("The peak came after {0}, of {1}.",
                           formatTime(Plot.Moments[Plot.Peak].AtNs),
                           formatTime(Plot.Moments.back().AtNs)));
    To.paragraph("For their callers, use --view bottom-up with --metric peak, "
                 "leaked or allocations.",
                 Ink::Faint);
  }

private:
  /// By the first of the metrics.
  void print(StringRef Title, ArrayRef<StringRef> Names,
             bool HasDetails = false) const {
    constexpr uint64_t FewRegrowths = 4;
    std::optional<MetricId> By = P.Metrics.findOfHeap(Names.front());
    std::vector<const HeapSite *> Rows =
        By ? Sites.sorted(*By) : std::vector<const HeapSite *>();
    if (Names.front() == profile::Regrowths)
      erase_if(Rows, [&](const HeapSite *S) {
        return S->Amounts[*By] < FewRegrowths;
      });
    if (Rows.empty())
      return;
    std::vector<std::string> Titles{"share"};
    append_range(Titles, map_range(Names, std::mem_fn(&StringRef::str)));
    if (HasDetails)
      Titles.insert(Titles.end(), {"sizes", "time"});
    Table List(Titles, "who " + Title.str());
    uint64_t Rest = 0, Whole = P.whole()[*By];
    for (auto [I, S] : enumerate(Rows)) {
      if (I >= Limit) {
        Rest += S->Amounts[*By];
        continue;
      }
      Table::Row Row{{formatShare(S->Amounts[*By], Whole)},
                     P.labelOf(S->Function).str()};
      // Past the budget, the library's frames have only their likely callers.
      Figure Kind{1,
                  P.HasEstimatedPaths ? Figure::Estimated : Figure::Measured};
      for (StringRef Name : Names) {
        MetricId Of = *P.Metrics.findOfHeap(Name);
        Row.Figures.push_back(
            markIfEstimate(Kind, formatFigure(P, Of, S->Amounts[Of])));
      }
      if (HasDetails)
        Row.Figures.insert(
            Row.Figures.end(),
            {describeSizes(*S), formatFigure(P, metric::Time, S->TimeNs)});
      Row.Place = describePosition(P, S->Where);
      Row.Colour = heatOf(S->Amounts[*By], Whole);
      List.add(std::move(Row));
    }
    List.print(To);
    if (Rest)
      To.paragraph(formatv("{0} with {1} not shown; use --all.",
                           formatCount(Rows.size() - Limit, "more line"),
                           formatShare(Rest, Whole)),
                   Ink::Faint);
    To.line();
  }

  const Page &To;
  const Profile &P;
  const size_t Limit;
  const analysis::HeapSites Sites;
};

} // namespace

void printHeap(const Page &To, const Profile &P, const ListOptions &Options) {
  printSummary(To, P, analysis::flatten(P));
  HeapPrinter(To, P, Options.Limit).run();
}

} // namespace footfall::report
