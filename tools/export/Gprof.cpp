// The layout is that of glibc's <sys/gmon_out.h>. A bin has 16 bits and an
// arc's count 32, but gprof adds up records for the same addresses: bins to 31
// bits, and arcs to 64. So large figures repeat their records, and the tick is
// the finest that keeps the whole histogram within 31 bits.
//
// A function's cost is all in one bin at its start. gprof's work grows as the
// square of the number of histograms, so neighbours share one.

#include "export/Gprof.h"
#include "analysis/totals/Figures.h"
#include "export/Stacks.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/EndianStream.h"

using namespace llvm;
using namespace footfall::profile;

namespace footfall::exports {
namespace {

enum Tag : uint8_t { HistogramTag, ArcTag };

constexpr uint64_t BinSize = 2;
constexpr size_t UnitSize = 15;
/// Functions that are further apart get a histogram each.
constexpr uint64_t LongestGap = 4096;
/// About 20 MB of repeated arcs, and years of running.
constexpr uint64_t MostCalls = uint64_t{1} << 52;

struct Scale {
  /// In the figure's units.
  uint64_t Tick = 1;
  uint32_t TicksInUnit = 1;
  std::string Unit;
};

Scale chooseScale(const Gmon &Data) {
  uint64_t Sum = 0;
  for (auto [At, Cost] : Data.Costs)
    Sum = SaturatingAdd(Sum, Cost);
  // gprof shows time only to a hundredth of a second.
  Scale Result{Data.Of.isTime() ? 1000U : 1U};
  while (Sum / Result.Tick >= INT32_MAX)
    Result.Tick *= 10;

  uint64_t InUnit = Data.Of.isTime() ? 1'000'000'000 : 1;
  size_t Prefix = 0;
  for (; InUnit < Result.Tick; ++Prefix)
    InUnit *= 1000;
  constexpr StringLiteral Prefixes[] = {"", "k", "M", "G", "T"};
  Result.TicksInUnit = InUnit / Result.Tick;
  Result.Unit =
      (Prefixes[Prefix] + (Data.Of.isTime() ? "seconds" : Data.Of.Name))
          .str()
          .substr(0, UnitSize);
  return Result;
}

class GmonWriter {
public:
  GmonWriter(raw_ostream &Stream, const Gmon &Data)
      : Out(Stream, endianness::little), Data(Data), Ticks(chooseScale(Data)) {}

  void run() {
    Out.OS << "gmon";
    Out.write<uint32_t>({/*Version=*/1, 0, 0, 0});
    writeHistograms();
    for (auto [Ends, Count] : Data.Arcs)
      for (uint64_t Left = Count, Part; Left; Left -= Part) {
        Part = std::min<uint64_t>(Left, UINT32_MAX);
        Out.write<uint8_t>(ArcTag);
        Out.write<uint64_t>({Ends.first, Ends.second});
        Out.write<uint32_t>(Part);
      }
  }

private:
  void writeHistograms() {
    // What one function loses by rounding is carried over to the next.
    uint64_t Carried = Ticks.Tick / 2;
    for (auto [Address, Cost] : Data.Costs) {
      uint64_t Count = (Cost + Carried) / Ticks.Tick;
      Carried = (Cost + Carried) % Ticks.Tick;
      uint64_t At = alignDown(Address, BinSize);
      uint64_t End = Low + Bins.size() * BinSize;
      // One that needs repeating is alone, so that the repeats are short.
      if (!Bins.empty() && At >= End &&
          (At - End > LongestGap || std::max(Count, Bins.back()) > UINT16_MAX))
        flush();
      if (Bins.empty())
        Low = At;
      Bins.resize((At - Low) / BinSize + 1);
      Bins.back() += Count;
    }
    flush();
  }

  void flush() {
    while (!Bins.empty()) {
      Out.write<uint8_t>(HistogramTag);
      Out.write<uint64_t>({Low, Low + Bins.size() * BinSize});
      Out.write<uint32_t>(Bins.size());
      Out.write<uint32_t>(Ticks.TicksInUnit);
      (Out.OS << Ticks.Unit).write_zeros(UnitSize - Ticks.Unit.size())
          << Ticks.Unit.front();
      for (uint64_t &Left : Bins) {
        uint64_t Part = std::min<uint64_t>(Left, UINT16_MAX);
        Out.write<uint16_t>(Part);
        Left -= Part;
      }
      if (none_of(Bins, std::identity()))
        Bins.clear();
    }
  }

  support::endian::Writer Out;
  const Gmon &Data;
  Scale Ticks;
  /// The histogram that has yet to be written.
  uint64_t Low = 0;
  std::vector<uint64_t> Bins;
};

} // namespace

Expected<Gmon> buildGmon(const Profile &P, const Addresses &Where,
                         MetricId Of) {
  Gmon Result{P.Metrics[Of]};
  auto AddressOf = [&](Index Context) {
    Index F = P.Contexts[Context].Function;
    return F == None ? 0 : Where.OfFunction[F];
  };
  // Each context's address, or its nearest caller's.
  std::vector<uint64_t> Owners(P.Contexts.size());
  std::vector<uint64_t> Own = ownValues(P, Of);
  DenseMap<uint64_t, uint64_t> Costs;
  for (auto [I, C] : enumerate(P.Contexts)) {
    if (C.Function == None)
      continue;
    Owners[I] = AddressOf(I) ? AddressOf(I) : Owners[C.Parent];
    if (Owners[I])
      Costs[Owners[I]] += Own[I];
    if (!AddressOf(I))
      (Owners[I] ? Result.Moved : Result.Lost) += Own[I];
  }
  Result.Costs.insert(Costs.begin(), Costs.end());

  DenseMap<std::pair<uint64_t, uint64_t>, uint64_t> Arcs;
  uint64_t NumCalls = 0;
  for (const Call &C : P.Calls)
    if (uint64_t From = Owners[C.From] ? Owners[C.From] : Where.Entry;
        From && AddressOf(C.To) && analysis::hasCallsTo(P, None)) {
      Arcs[{From, AddressOf(C.To)}] += C.Count;
      NumCalls = SaturatingAdd(NumCalls, C.Count);
    }
  if (NumCalls > MostCalls)
    return createStringError("the profile has more calls than gmon.out can "
                             "hold; is it damaged?");
  Result.Arcs.assign(Arcs.begin(), Arcs.end());
  sort(Result.Arcs);
  return Result;
}

void writeGmon(raw_ostream &Out, const Gmon &Data) {
  GmonWriter(Out, Data).run();
}

} // namespace footfall::exports
