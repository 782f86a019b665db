// Each call is one complete event, placed by the clock so that threads line up.
// Its duration without the profiler's own time is an argument.
//
// Readers work out the nesting from the times, which they add up in floating
// point. Where a call ends just as its caller does, or as the next begins, they
// can find an overlap, and DevTools then drops it. So each call ends a
// nanosecond early, and before its caller.

#include "export/Chrome.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/NativeFormatting.h"
#include "llvm/Support/Path.h"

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

std::string quote(StringRef Text) {
  std::string Result;
  raw_string_ostream(Result)
      << json::Value(json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text));
  return Result;
}

StringRef nameOf(const Profile &P, const TimedCall &Call) {
  return Call.IsStall ? "[stalled]" : P.nameOf(Call.Function);
}

class ChromeWriter {
public:
  ChromeWriter(raw_ostream &Out, const Profile &P)
      : Out(Out), P(P), Names(P.Functions.size()) {}

  void write(const Track &In, const TimedCall &Call) {
    if (&In != std::exchange(Current, &In))
      startTrack();
    Open.resize(Call.Depth);
    Extent Outer = Open.empty() ? Extent{0, UINT64_MAX} : Open.back();
    auto Before = [](uint64_t Ns, uint64_t Least) {
      return Ns > Least ? Ns - 1 : Least;
    };
    uint64_t Latest = Before(Outer.End, Outer.Start);
    uint64_t Start = std::clamp(Call.StartNs, Outer.Start, Latest);
    Open.push_back({Start, std::min(Before(Call.EndNs, Start), Latest)});

    begin("X");
    Out << R"(,"cat":")" << (Call.IsStall ? "stall" : "call") << R"(","name":)";
    if (Call.Function == None)
      Out << quote(nameOf(P, Call));
    else
      Out << quotedName(Call.Function);
    microseconds(R"(,"ts":)", Start);
    microseconds(R"(,"dur":)", Open.back().End - Start);
    Out << R"(,"args":{"duration_ns":)" << Call.DurationNs;
    if (Call.BeganEarlier)
      Out << R"(,"began_earlier":true)";
    if (Call.IsUnfinished)
      Out << R"(,"unfinished":true)";
    Out << "}}";
  }

private:
  struct Extent {
    uint64_t Start, End;
  };

  void startTrack() {
    const trace::Process &Run = P.setOf(*Current).Run;
    Pid = Run.pid();
    if (Processes.insert(Pid).second)
      writeName("process_name", sys::path::filename(Run.Program));
    if (Threads.emplace(Pid, Current->Tid).second)
      writeName("thread_name", P.Threads[Current->Thread].Name);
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
    if (Names[Function].empty())
      Names[Function] = quote(P.nameOf(Function));
    return Names[Function];
  }

  raw_ostream &Out;
  const Profile &P;
  std::vector<std::string> Names;
  std::set<uint64_t> Processes;
  std::set<std::pair<uint64_t, uint32_t>> Threads;
  const Track *Current = nullptr;
  uint64_t Pid = 0;
  std::vector<Extent> Open;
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
                 const analysis::Excerpt &Part) {
  Out << R"({"displayTimeUnit":"ns","traceEvents":[)";
  ChromeWriter Writer(Out, P);
  analysis::forEachCall(Part, [&](const Track &In, const TimedCall &Call) {
    Writer.write(In, Call);
    return !Out.has_error();
  });
  Out << "\n]}\n";
}

} // namespace footfall::exports
