// The text of perf script. A sample is a line such as
//
//   ninja 3332 [001] 2681.423132: 250000 cpu-clock:ppp:
//
// with its frame at the end, or its frames below it from the innermost out. A
// frame's source line may follow it.

#include "import/Formats.h"
#include "import/PerfSamples.h"
#include "import/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::imports {
namespace {

constexpr StringLiteral InlinedMark = "(inlined)",
                        EndOfStack = "ffffffffffffffff";

bool isHex(StringRef Word) { return !Word.empty() && all_of(Word, isHexDigit); }

StringRef takeLastWord(StringRef &Rest) {
  Rest = trimSpace(Rest);
  StringRef Word = Rest.substr(Rest.find_last_of(" \t") + 1);
  Rest = trimSpace(Rest.drop_back(Word.size()));
  return Word;
}

struct Heading {
  StringRef Command, Time, Period, Event, Rest;
  uint32_t Tid = 0;
};

/// A command's name can have spaces and digits, so this starts from the time.
std::optional<Heading> parseHeading(StringRef Line) {
  Heading H{.Rest = Line};
  do {
    if (H.Rest.empty())
      return std::nullopt;
    H.Time = takeWord(H.Rest);
  } while (!H.Time.consume_back(":") || !isDecimal(H.Time));
  H.Command = Line.take_front(H.Time.begin() - Line.begin());
  StringRef Thread = takeLastWord(H.Command);
  // The processor's mode, and its number.
  if (Thread.ltrim("KUHGgMESp").empty())
    Thread = takeLastWord(H.Command);
  if (Thread.starts_with("[") && Thread.ends_with("]"))
    Thread = takeLastWord(H.Command);
  int64_t Tid = 0;
  if (Thread.substr(Thread.find('/') + 1).getAsInteger(10, Tid))
    return std::nullopt;
  H.Tid = std::max<int64_t>(Tid, 0);
  if (H.Event = takeWord(H.Rest); isDigits(H.Event))
    H.Period = std::exchange(H.Event, takeWord(H.Rest));
  if (!H.Event.consume_back(":") && !H.Event.starts_with("PERF_RECORD_"))
    return std::nullopt;
  return H;
}

/// Without the fields that may follow a frame.
StringRef dropExtras(StringRef Line) {
  for (StringRef Label : {"ilen:", "insn:", "ABI:"})
    if (size_t At = Line.find(Label);
        At != StringRef::npos && (!At || isSpace(Line[At - 1])) &&
        !Line.substr(At + Label.size()).starts_with(":"))
      Line = trimSpace(Line.take_front(At));
  return Line;
}

struct FrameLine {
  StringRef Address, Symbol, Module;
  bool IsInlined = false;
  StringRef File;
  uint32_t Line = 0;

  bool isKernel() const {
    return Address.size() == EndOfStack.size() && Address.starts_with("ff");
  }
};

/// Both a symbol and a path can have parentheses of their own.
StringRef takeModule(StringRef &Rest) {
  size_t Depth = 0, At = Rest.ends_with(")") ? Rest.size() : 0;
  while (At && (Depth += (Rest[At - 1] == ')') - (Rest[At - 1] == '(')))
    --At;
  if (!At || (At > 1 && !isSpace(Rest[At - 2])))
    return {};
  StringRef Module = Rest.drop_front(At - 1);
  Rest = trimSpace(Rest.take_front(At - 1));
  return Module;
}

std::optional<FrameLine> parseFrame(StringRef Rest) {
  FrameLine F{takeWord(Rest)};
  if (!isHex(F.Address) || Rest.empty())
    return std::nullopt;
  StringRef Module = takeModule(Rest);
  F.IsInlined = Module == InlinedMark;
  if (!F.IsInlined && !Module.empty() && Module != "([unknown])")
    F.Module = Module.drop_front().drop_back();
  // The address of the data comes first, if that was recorded.
  if (StringRef After = Rest, Next = takeWord(After);
      isHex(Next) && !After.empty()) {
    F.Address = Next;
    Rest = After;
  }
  auto [Name, Offset] = Rest.rsplit("+0x");
  F.Symbol = Rest.empty() ? UnknownFunction : isHex(Offset) ? Name : Rest;
  return F;
}

class ScriptReader {
public:
  explicit ScriptReader(Draft &To) : To(To) {}

  Error read(StringRef Line) {
    Line = dropExtras(trimSpace(Line));
    if (std::optional<Heading> H = parseHeading(Line))
      return begin(*H);
    // The text of a source line has a bar before it.
    if (Line.empty() || Line[0] == '#' || Line[0] == '|' ||
        Line.starts_with("PERF_RECORD_") || !HasBegun)
      return Error::success();
    if (std::optional<FrameLine> F = parseFrame(Line)) {
      // The frame in a heading is the first of these again.
      if (!std::exchange(HasFrameLines, true))
        Lines.clear();
      All.HasCallers = true;
      if (F->Address != EndOfStack)
        Lines.push_back(*F);
    } else if (Lines.empty() || !readSource(Line, Lines.back())) {
      return createStringError("expected a sample or a frame, but found " +
                               quote(Line) +
                               "; run perf script with its usual fields");
    }
    return Error::success();
  }

  /// The last stack may lack its outer frames if the text \p IsCut.
  const PerfSamples &finish(bool IsCut) {
    if (!IsCut)
      endSample();
    return All;
  }

private:
  Error begin(const Heading &H) {
    endSample();
    HasBegun = true;
    if (H.Event.starts_with("PERF_RECORD_")) {
      if (H.Event.starts_with("PERF_RECORD_LOST"))
        All.Damage = LostSamples;
      return Error::success();
    }
    Fields In;
    uint64_t Ns = In.seconds(H.Time);
    Period = H.Period.empty() ? 0 : In.count(H.Period, "a period");
    if (In.failed())
      return In.error();
    auto [It, IsNew] = Events.try_emplace(H.Event, All.Events.size());
    if (IsNew)
      All.Events.push_back(It->first().str());
    Event = It->second;
    All.noteTime(Ns);
    Open = H;
    // A tracepoint has its arguments there.
    if (std::optional<FrameLine> F = parseFrame(H.Rest);
        F && (H.Rest.ends_with(")") || !H.Rest.contains('=')))
      Lines.push_back(*F);
    return Error::success();
  }

  /// perf writes "module[address]" or "??:0" where it knows no line.
  static bool readSource(StringRef Line, FrameLine &Of) {
    Of.IsInlined |= Line.consume_back(InlinedMark);
    Line = trimSpace(Line);
    auto [File, Number] = Line.rsplit(':');
    if (Number.getAsInteger(10, Of.Line))
      return Line.ends_with("]") || Line.contains('+');
    Of.File = Of.Line ? File : "";
    return true;
  }

  /// \p Group has one address, and its host last.
  Index frameFor(ArrayRef<FrameLine> Group) {
    const FrameLine &Host = Group.back();
    bool IsKernel = Host.isKernel();
    std::string Key = (Twine(IsKernel) + Host.Module).str();
    for (const FrameLine &F : Group)
      Key += ("\n" + F.Symbol + "\n" + F.File + "\n" + Twine(F.Line)).str();
    auto [It, IsNew] = Frames.try_emplace(Key, All.Frames.size());
    if (!IsNew)
      return It->second;
    To.spend(2 * (Key.size() + Group.size() * sizeof(PerfSamples::Frame)));
    PerfSamples::Frame &New = All.Frames.emplace_back();
    New.Symbol = Host.Symbol;
    New.Module =
        Host.Module == "[kernel.kallsyms]" ? KernelModule : Host.Module;
    New.IsKernel = IsKernel;
    New.Where = {Host.File.str(), Host.Line};
    for (const FrameLine &F : reverse(Group.drop_back()))
      New.Inlined.push_back({F.Symbol.str(), {F.File.str(), F.Line}});
    return It->second;
  }

  void endSample() {
    if (Lines.empty())
      Lines.push_back({.Symbol = UnknownFunction});
    SmallVector<Index, 64> Path;
    // perf may mark a host as inlined, or an inlined function as a host. Where
    // the program was interrupted, a repeated address is no recursion.
    bool IsInnermost = true;
    for (ArrayRef<FrameLine> Rest = Lines; Open && !Rest.empty();) {
      size_t Size = 1;
      while (Size != Rest.size() && Rest[Size].Address == Rest[0].Address &&
             (Rest[Size - 1].IsInlined || (IsInnermost && !Rest[0].isKernel())))
        ++Size;
      IsInnermost &= Rest[0].isKernel();
      Path.push_back(frameFor(Rest.take_front(Size)));
      Rest = Rest.drop_front(Size);
    }
    uint64_t Before = All.bytesInUse();
    if (Open)
      All.add(Open->Tid, Open->Command, Path, Event, Period);
    To.spend(All.bytesInUse() - Before);
    Open.reset();
    Lines.clear();
    HasFrameLines = false;
  }

  Draft &To;
  PerfSamples All;
  StringMap<Index> Events, Frames;
  bool HasBegun = false;

  // The sample that is being read.
  std::optional<Heading> Open;
  Index Event = 0;
  uint64_t Period = 0;
  std::vector<FrameLine> Lines;
  bool HasFrameLines = false;
};

} // namespace

bool isPerfScript(StringRef Start) {
  // A log can have such a line too, but seldom with microseconds and a frame.
  constexpr size_t LeastDecimals = 6;
  bool FollowsHeading = false;
  return anyLine(Start, [&](StringRef Line) {
    if (Line.empty())
      return false;
    std::optional<Heading> H = parseHeading(Line);
    if (H && H->Time.drop_while(isDigit).size() <= LeastDecimals)
      H.reset();
    bool IsSample = H ? parseFrame(H->Rest) &&
                            (!H->Period.empty() || H->Rest.ends_with(")"))
                      : FollowsHeading && parseFrame(Line);
    FollowsHeading = H.has_value();
    return IsSample;
  });
}

Error readPerfScript(StringRef Text, const Hints &Given, Draft &To) {
  // Any start of a frame reads as a frame, but perf ends each with its module.
  StringRef Last = trimSpace(Text.substr(Text.rfind('\n') + 1));
  bool IsCut = !Last.empty() && !Last.ends_with(")");
  ScriptReader Reader(To);
  if (Error E =
          readLines(IsCut ? Text.take_front(Last.begin() - Text.begin()) : Text,
                    To, [&](StringRef L) { return Reader.read(L); }))
    return E;
  if (IsCut)
    To.noteDamage("it is cut short in line " + Twine(lineNumberOf(Last, Text)));
  return addPerfSamples(Reader.finish(IsCut), Given.Event, To);
}

} // namespace footfall::imports
