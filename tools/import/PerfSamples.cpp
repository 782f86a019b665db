// Collects samples, and writes and reads the result. docs/file-format.md has
// its fields.

#include "import/PerfSamples.h"
#include "trace/Cursor.h"
#include "trace/FieldWriter.h"

using namespace llvm;

namespace footfall::imports {

static constexpr StringLiteral Mark = "FFPERF01";

bool isPerfData(StringRef Start) {
  return Start.starts_with("PERFILE2") || Start.starts_with("2ELIFREP") ||
         isEncodedPerfData(Start);
}

bool isEncodedPerfData(StringRef Start) { return Start.starts_with(Mark); }

void PerfSamples::add(uint32_t Tid, StringRef ThreadName, ArrayRef<Index> Path,
                      Index Event, uint64_t NumEvents) {
  auto [Thread, IsNewThread] =
      ThreadIds.try_emplace({Tid, ThreadName.str()}, Threads.size());
  if (IsNewThread)
    Threads.emplace_back(Thread->first);
  Index Outer = None;
  for (Index Each : reverse(Path)) {
    auto [It, IsNew] = StackIds.try_emplace({Outer, Each}, Stacks.size());
    if (IsNew)
      Stacks.push_back({Outer, Each});
    Outer = It->second;
  }
  Sum &To = Sums[{Thread->second, Outer, Event}];
  ++To.Samples;
  addTo(To.Events, NumEvents);
}

void PerfSamples::noteTime(uint64_t Ns) {
  FirstNs = std::min(FirstNs, Ns);
  LastNs = std::max(LastNs, Ns);
  ElapsedNs = LastNs - FirstNs;
}

uint64_t PerfSamples::bytesInUse() const {
  constexpr uint64_t ForEach = 64;
  return ForEach * (3 * Threads.size() + Stacks.size() + Sums.size());
}

std::string PerfSamples::encode() const {
  trace::FieldWriter Out;
  auto List = [&](const auto &Items, auto Write) {
    Out.number(Items.size());
    for_each(Items, Write);
  };
  auto Text = [&](StringRef Each) { Out.string(Each); };
  auto Where = [&](const Place &P) { Out.string(P.File).number(P.Line); };

  Out.string(Host).string(Program).string(Damage);
  Out.number(ElapsedNs).number(HasCallers);
  List(Notes, Text);
  List(Events, Text);
  List(BuildIds, [&](auto &B) { Out.string(B.first).string(B.second); });
  List(Threads, [&](auto &T) { Out.number(T.first).string(T.second); });
  List(Frames, [&](const Frame &F) {
    Out.string(F.Symbol).string(F.Name).string(F.Module).number(F.IsKernel);
    Where(F.Definition);
    Where(F.Where);
    List(F.Inlined, [&](const InlinedCall &C) {
      Text(C.Name);
      Where(C.Where);
    });
  });
  List(Stacks, [&](Stack S) { Out.number(S.Outer + 1).number(S.Frame); });
  List(Sums, [&](auto &Entry) {
    auto [Thread, Of, Event] = Entry.first;
    Out.number(Thread).number(Of).number(Event);
    Out.number(Entry.second.Samples).number(Entry.second.Events);
  });
  return Mark.str() + Out.take();
}

std::optional<PerfSamples> PerfSamples::decode(StringRef Bytes) {
  if (!Bytes.consume_front(Mark))
    return std::nullopt;
  trace::Cursor In(Bytes);
  auto List = [&](auto &Items, auto Read) {
    for (uint32_t Left = In.count(); Left && !In.failed(); --Left)
      Items.insert(Items.end(), Read());
  };
  auto Text = [&] { return In.string().str(); };
  auto Where = [&] { return Place{Text(), In.index()}; };

  PerfSamples All;
  for (std::string *Field : {&All.Host, &All.Program, &All.Damage})
    *Field = Text();
  All.ElapsedNs = In.number();
  All.HasCallers = In.number();
  List(All.Notes, Text);
  List(All.Events, Text);
  List(All.BuildIds, [&] { return std::pair{Text(), Text()}; });
  List(All.Threads, [&] { return std::pair{In.index(), Text()}; });
  List(All.Frames, [&] {
    Frame F{Text(), Text(), Text(), In.number() != 0, Where(), Where()};
    List(F.Inlined, [&] { return InlinedCall{Text(), Where()}; });
    return F;
  });
  List(All.Stacks, [&] {
    return Stack{In.index(All.Stacks.size() + 1) - 1,
                 In.index(All.Frames.size())};
  });
  List(All.Sums, [&] {
    std::tuple Key{In.index(All.Threads.size()), In.index(All.Stacks.size()),
                   In.index(All.Events.size())};
    return std::pair{Key, Sum{In.number(), In.number()}};
  });
  return In.failed() ? std::nullopt : std::optional(std::move(All));
}

} // namespace footfall::imports
