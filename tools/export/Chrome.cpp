// Each call is one complete event, placed by the clock so that threads line up.
// Its duration without the profiler's own time is an argument.
//
// Readers work out the nesting from the times alone, and many events share one
// reading of the clock. So each start or end is put at least a nanosecond after
// the one before it in its thread, and a call is written once it has ended.

#include "export/Chrome.h"
#include "report/json/JsonObject.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/NativeFormatting.h"
#include "llvm/Support/Path.h"

#include <map>
#include <set>

using namespace llvm;
using footfall::analysis::TimedCall;
using footfall::profile::None;
using footfall::profile::Profile;
using footfall::profile::Track;

namespace footfall::exports {
namespace {

/// About, and without the name.
constexpr uint64_t BytesInEvent = 105;
/// Above any of Linux's. It is added to tell processes with one id apart.
constexpr uint64_t PidStep = 10'000'000;
/// Tracks of one thread that overlap by more really do, as copies of a file.
constexpr uint64_t LongestPushNs = 10'000;

std::string quote(StringRef Text) {
  std::string Result;
  raw_string_ostream(Result) << report::jsonText(Text);
  return Result;
}

StringRef nameOf(const Profile &P, const TimedCall &Call) {
  return Call.IsStall ? "[stalled]" : P.nameOf(Call.Function);
}

/// DevTools takes a C function such as "Paint" for one of Chrome's own events,
/// and refuses the whole file for lack of that event's arguments.
bool mayBeChromesOwn(StringRef Name) {
  return is_contained<StringRef>({"firstPaint", "firstContentfulPaint",
                                  "process_name", "thread_name"},
                                 Name) ||
         (!Name.empty() && isUpper(Name[0]) && all_of(Name, isAlpha));
}

class ChromeWriter {
public:
  ChromeWriter(raw_ostream &Out, const Profile &P)
      : Out(Out), P(P), Names(P.Functions.size()) {}

  void add(const Track &In, const TimedCall &Call) {
    if (&In != Current) {
      closeDownTo(0);
      startTrack(In, Call.StartNs);
    }
    closeDownTo(Call.Depth);
    Open.push_back(Call);
    Open.back().StartNs = place(Call.StartNs);
  }

  void closeDownTo(uint32_t Depth) {
    for (; Open.size() > Depth; Open.pop_back())
      write(Open.back(), place(Open.back().EndNs));
  }

private:
  uint64_t place(uint64_t Ns) {
    Ns = std::max(Ns, *FreeFromNs);
    *FreeFromNs = Ns + 1;
    return Ns;
  }

  void write(const TimedCall &Call, uint64_t EndNs) {
    begin("X");
    Out << R"(,"cat":")" << (Call.IsStall ? "stall" : "call") << R"(","name":)";
    if (Call.Function == None)
      Out << quote(nameOf(P, Call));
    else
      Out << quotedName(Call.Function);
    microseconds(R"(,"ts":)", Call.StartNs);
    microseconds(R"(,"dur":)", EndNs - Call.StartNs);
    Out << R"(,"args":{"duration_ns":)" << Call.DurationNs;
    if (Call.BeganEarlier)
      Out << R"(,"began_earlier":true)";
    if (Call.IsUnfinished)
      Out << R"(,"unfinished":true)";
    Out << "}}";
  }

  void startTrack(const Track &In, uint64_t StartNs) {
    Current = &In;
    const trace::Process &Run = P.setOf(In).Run;
    StringRef Program = sys::path::filename(Run.Program);
    auto [Process, IsNew] =
        Pids.try_emplace({Run.Host, Run.Lineage.front()}, Run.pid());
    while (IsNew && !UsedPids.insert(Process->second).second)
      Process->second += PidStep;
    Pid = Process->second;
    if (IsNew)
      writeName("process_name", Program);

    auto [Thread, IsNewThread] = Threads.try_emplace({Pid, In.Tid});
    // The runtime never learns the name of a thread that ends very soon.
    if (StringRef Name = P.Threads[In.Thread].Name; IsNewThread)
      writeName("thread_name", Name.empty() ? Program : Name);
    FreeFromNs = &Thread->second;
    if (*FreeFromNs > StartNs + LongestPushNs)
      *FreeFromNs = 0;
  }

  void writeName(StringRef Kind, StringRef Name) {
    begin("M");
    Out << R"(,"cat":"__metadata","name":")" << Kind
        << R"(","ts":0,"args":{"name":)" << quote(Name) << "}}";
  }

  void begin(StringRef Phase) {
    Out << std::exchange(Separator, ",\n") << R"({"ph":")" << Phase
        << R"(","pid":)" << Pid << R"(,"tid":)" << Current->Tid;
  }

  void microseconds(StringRef Key, uint64_t Ns) {
    Out << Key << Ns / 1000 << '.';
    write_integer(Out, Ns % 1000, 3, IntegerStyle::Integer);
  }

  const std::string &quotedName(profile::Index Function) {
    if (StringRef Name = P.nameOf(Function); Names[Function].empty())
      Names[Function] = quote(Name.str() + (mayBeChromesOwn(Name) ? "()" : ""));
    return Names[Function];
  }

  raw_ostream &Out;
  const Profile &P;
  std::vector<std::string> Names;
  std::map<std::pair<StringRef, trace::ProcessId>, uint64_t> Pids;
  std::set<uint64_t> UsedPids;
  /// For each, the earliest time that its next start or end may have.
  std::map<std::pair<uint64_t, uint32_t>, uint64_t> Threads;
  const Track *Current = nullptr;
  uint64_t Pid = 0;
  uint64_t *FreeFromNs = nullptr;
  std::vector<TimedCall> Open;
  StringRef Separator = "\n";
};

} // namespace

bool isTooLargeForBrowser(const Profile &P, const analysis::Excerpt &Part) {
  uint64_t Bytes = 0;
  analysis::forEachCall(Part, [&](const Track &, const TimedCall &Call) {
    Bytes += BytesInEvent + nameOf(P, Call).size();
    return Bytes <= MostBytesForBrowser;
  });
  return Bytes > MostBytesForBrowser;
}

void writeChrome(raw_fd_ostream &Out, const Profile &P,
                 analysis::Excerpt Part) {
  sort(Part.Tracks, [](const Track *A, const Track *B) {
    return std::pair(A->Of->BeginNs, A) < std::pair(B->Of->BeginNs, B);
  });
  Out << R"({"displayTimeUnit":"ns","traceEvents":[)";
  ChromeWriter Writer(Out, P);
  analysis::forEachCall(Part, [&](const Track &In, const TimedCall &Call) {
    Writer.add(In, Call);
    return !Out.has_error();
  });
  Writer.closeDownTo(0);
  Out << "\n]}\n";
}

} // namespace footfall::exports
