// An amount is the calling function's own, and is on the line of its call. The
// keeper's moments may all have missed the peak and the end, so those two are
// added from the holdings.

#include "profile/Heap.h"

#include "footfall/format/Heap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using footfall::file::HeapCoverage;

namespace footfall::profile {
namespace {

class HeapAdder {
public:
  HeapAdder(Placement &Nodes, Profile &Out, ValueTable &Own)
      : Nodes(Nodes), File(Nodes.file().Allocated), Out(Out), Own(Own) {}

  void run() {
    const MetricId ForBlocks = addMetric({Allocations}),
                   ForBytes = addMetric({Allocated, unit::Bytes}),
                   ForTemporary = addMetric({Temporary}),
                   ForPeak = addMetric(
                       {.Name = Peak, .Unit = unit::Bytes, .IsLevel = true}),
                   ForLeaked = addMetric(
                       {.Name = Leaked, .Unit = unit::Bytes, .IsFinal = true}),
                   ForLeakedBlocks =
                       addMetric({.Name = LeakedBlocks, .IsFinal = true}),
                   ForRegrowths = addMetric({Regrowths});
    for (const trace::HeapSite &S : File.Sites) {
      std::optional<Placement::Charge> To = chargeFor(S.At);
      add(To, ForBytes, S.Bytes);
      add(To, ForTemporary, S.Temporaries);
      add(To, ForRegrowths, S.Regrowths);
      for (auto [Class, Count] : enumerate(S.BySize))
        add(To, ForBlocks, Count, Class);
    }
    for (const trace::Holding &H : File.Holdings) {
      std::optional<Placement::Charge> To = chargeFor(H.At);
      add(To, ForPeak, H.AtPeak);
      add(To, ForLeaked, H.Live);
      add(To, ForLeakedBlocks, H.NumBlocks);
    }
    Out.Sets.back().Heap = readHistory();
  }

private:
  MetricId addMetric(Metric New) {
    New.IsOfHeap = New.HasLines = true;
    return Out.Metrics.add(std::move(New));
  }

  std::optional<Placement::Charge> chargeFor(trace::HeapPlace At) {
    const trace::Node *N = Nodes.findNode(At.Node);
    return Nodes.isPlaced(N) ? std::optional(Nodes.callerAt(*N, At.Slot))
                             : std::nullopt;
  }

  void add(std::optional<Placement::Charge> To, MetricId Of, uint64_t Amount,
           std::optional<uint8_t> SizeClass = {}) {
    if (!To || !Amount)
      return;
    Own.at(To->Context, Of) += Amount;
    Out.Spots.push_back({To->Context, To->Site.Where, To->Site.Inlined, Of,
                         Amount, None, SizeClass});
  }

  void addMoment(HeapHistory &To, const trace::HeapMoment &From, bool IsPeak) {
    constexpr size_t MostFrames = 24;
    To.Moments.push_back({File.StartNs + From.AtNs, From.Bytes, IsPeak});
    for (auto [Place, Bytes] : From.Largest) {
      std::optional<Placement::Charge> Holder = chargeFor(Place);
      if (!Holder)
        continue;
      auto [It, IsNew] = Stacks.try_emplace(Holder->Context, To.Stacks.size());
      if (IsNew) {
        std::vector<Index> &Stack = To.Stacks.emplace_back();
        for (Index At = Holder->Context;
             Out.Contexts[At].Function != None && Stack.size() != MostFrames;
             At = Out.Contexts[At].Parent)
          Stack.push_back(Out.Contexts[At].Function);
      }
      To.Moments.back().Holders.emplace_back(It->second, Bytes);
    }
  }

  trace::HeapMoment momentOf(uint64_t AtNs,
                             uint64_t trace::Holding::*Bytes) const {
    constexpr size_t MostHolders = image::HeapHistory::MostHolders;
    trace::HeapMoment Made{AtNs, 0};
    for (const trace::Holding &H : File.Holdings) {
      Made.Bytes += H.*Bytes;
      Made.Largest.emplace_back(H.At, H.*Bytes);
    }
    sort(Made.Largest, [](auto &A, auto &B) { return A.second > B.second; });
    Made.Largest.resize(std::min(Made.Largest.size(), MostHolders));
    return Made;
  }

  HeapHistory readHistory() {
    HeapHistory Made;
    if (!File.StartNs)
      return Made;
    trace::HeapMoment Highest =
        momentOf(File.PeakAtNs, &trace::Holding::AtPeak);
    auto Later =
        find_if(File.Moments, [&](auto &M) { return M.AtNs >= File.PeakAtNs; });
    uint64_t EndNs = std::max(File.PeakAtNs, Nodes.file().Run.ElapsedNs);
    for (auto It = File.Moments.begin();; ++It) {
      if (It == Later)
        addMoment(Made, Highest, /*IsPeak=*/true);
      if (It == File.Moments.end())
        break;
      // Its holders were read one after another.
      trace::HeapMoment Each = *It;
      Each.Bytes = std::min(Each.Bytes, Highest.Bytes);
      addMoment(Made, Each, /*IsPeak=*/false);
      EndNs = std::max(EndNs, Each.AtNs);
    }
    addMoment(Made, momentOf(EndNs, &trace::Holding::Live), /*IsPeak=*/false);
    return Made;
  }

  Placement &Nodes;
  const trace::Heap &File;
  Profile &Out;
  ValueTable &Own;
  /// By context.
  DenseMap<Index, Index> Stacks;
};

} // namespace

void addHeap(Placement &Nodes, Profile &Out, ValueTable &Own) {
  const trace::Heap &File = Nodes.file().Allocated;
  if (!File.Covers)
    return;
  if (File.Covers == HeapCoverage::All || !File.Sites.empty() ||
      !File.Holdings.empty())
    HeapAdder(Nodes, Out, Own).run();
  if (File.Covers == HeapCoverage::All)
    return;
  std::string Note = "Of the heap, only blocks that the program reports with "
                     "footfall_allocated "
                     "are recorded, since ";
  Note +=
      File.Covers == HeapCoverage::NotWrapped
          ? "its allocator is inside the executable. Link it with footfall-cc "
            "or footfall-c++ and --footfall-heap, and with no --wrap of your "
            "own for its functions."
          : "its own malloc was compiled with probes. Compile that with a "
            "plain compiler, in a file of its own.";
  if (!is_contained(Out.Notes, Note))
    Out.Notes.push_back(Note);
}

void noteUnevenHeap(Profile &P) {
  size_t NumWith =
      count_if(P.Sets, [](const Set &S) { return S.Heap.has_value(); });
  if (!NumWith || NumWith == P.Sets.size())
    return;
  for (Metric &M : P.Metrics)
    M.IsUneven |= M.IsOfHeap;
  P.Notes.push_back(
      formatv("The heap was recorded in only {0} of the {1} profiles.", NumWith,
              P.Sets.size()));
}

} // namespace footfall::profile
