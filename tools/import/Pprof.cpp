// Turns pprof's samples into a tree. Inlined frames are functions, as they are
// in pprof. Samples with the same labels make one thread, so that they can be
// listed and filtered.

#include "import/Formats.h"
#include "import/Text.h"
#include "names/Addresses.h"
#include "names/ShortNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

#include <set>
#include <unordered_map>

using namespace llvm;

namespace footfall::imports {
namespace {

/// Zero if it is not a unit of time.
uint64_t nsIn(StringRef Unit) {
  return StringSwitch<uint64_t>(Unit.lower())
      .Cases("nanoseconds", "nanosecond", "ns", 1)
      .Cases("microseconds", "microsecond", "us", 1'000)
      .Cases("milliseconds", "millisecond", "ms", 1'000'000)
      .Cases("seconds", "second", "s", 1'000'000'000)
      .Default(0);
}

/// Whether \p Key is one of \p Names, whatever its case and punctuation.
bool isKey(StringRef Key, ArrayRef<StringRef> Names) {
  std::string Letters = Key.lower();
  erase_if(Letters, [](char C) { return !isAlpha(C); });
  return is_contained(Names, Letters);
}

class PprofReader {
public:
  PprofReader(const PprofFile &File, Draft &To) : File(File), To(To) {}

  Error run(StringRef Event) {
    if (File.Types.empty() || File.Strings.empty())
      return createStringError(
          "it has no sample types or no strings, so it is cut short");
    if (Error E = chooseValues(Event))
      return E;
    describe();
    Dropped = compile(string(File.DropFrames));
    Kept = compile(string(File.KeepFrames));
    for (const PprofFile::Mapping &M : File.Mappings)
      Mappings[M.Id] = &M;
    for (const PprofFile::Function &F : File.Functions)
      Functions[F.Id] = &F;
    for (const PprofFile::Location &L : File.Locations)
      Locations[L.Id] = {&L};

    PprofFile::Sample S;
    for (StringRef Bytes : File.Samples) {
      if (Error E = parseSample(Bytes, S))
        return E;
      addSample(S);
      if (!Fault.empty() || To.isTooLarge())
        break;
    }
    for (MetricId Of : Negative) {
      To.claim(Of, false);
      To.note("The sample type " + To.Out.Metrics[Of].Name +
              " is left out, since it has negative values.");
    }
    return Fault.empty() ? Error::success() : createStringError(Fault);
  }

private:
  struct Frame {
    Index Function;
    Position Where;
    /// With all that it called, unless the stack has had no other kind yet.
    bool IsDropped = false;
  };

  /// Where one of a sample's values goes.
  struct Column {
    size_t Place;
    MetricId Of;
    uint64_t Scale;
  };

  struct Place {
    const PprofFile::Location *From;
    /// The outermost first. Empty until a sample needs them.
    SmallVector<Frame, 1> Frames;
  };

  void fail(const Twine &Why) {
    if (Fault.empty())
      Fault = Why.str();
  }

  /// A long string can be referred to again and again, so each use is charged.
  StringRef string(uint64_t Number) {
    if (Number >= File.Strings.size())
      fail("it refers to string " + Twine(Number) + ", which it does not have");
    if (!Fault.empty() || To.isTooLarge())
      return "";
    To.spend(File.Strings[Number].size());
    return File.Strings[Number];
  }

  Error chooseValues(StringRef Event) {
    std::vector<StringRef> Names;
    Names.reserve(File.Types.size());
    for (PprofFile::ValueType T : File.Types)
      Names.push_back(string(T.Type));
    auto Find = [&](StringRef Name) -> std::optional<size_t> {
      auto It = find(Names, Name);
      return It == Names.end() ? std::nullopt
                               : std::optional(It - Names.begin());
    };
    if (!Event.empty() && !Find(Event))
      return createStringError("there is no sample type " + quote(Event) +
                               "; use --event with one of " +
                               join(Names, ", "));
    // As pprof does.
    size_t Chosen = Find(Event.empty() ? string(File.DefaultType) : Event)
                        .value_or(Names.size() - 1);
    for (auto [Name, T] : zip_equal(Names, File.Types)) {
      if (To.isTooLarge())
        return To.checkSize();
      addColumn(Name, string(T.Unit), Find("calls").has_value());
    }
    lead(Chosen, Names[Chosen] + "/" + string(File.Types[Chosen].Unit),
         !Event.empty());
    To.Out.HasArcCounts = To.Out.has(metric::Calls);
    return Error::success();
  }

  /// A file says nothing of what it sampled, but one with calls was counted.
  void addColumn(StringRef Name, StringRef Unit, bool IsCounted) {
    uint64_t Ns = nsIn(Unit);
    profile::Metric New{Name.empty() ? "unnamed" : Name.str(),
                        Ns             ? profile::unit::Nanoseconds
                        : Unit.empty() ? profile::unit::Count
                                       : Unit.str(),
                        IsCounted && !Ns};
    MetricId Of = 0;
    const profile::MetricList &Known = To.Out.Metrics;
    while (Of != metric::NumUsual &&
           (Known[Of].Name != Name || Known[Of].isTime() != New.isTime()))
      ++Of;
    // Two types of one name stay two.
    if (Of != metric::NumUsual && !Known[Of].IsPresent && Of != metric::Time) {
      To.claim(Of);
    } else {
      if (Known.find(New.Name))
        New.Name += "-" + utostr(Columns.size() + 1);
      Of = To.addMetric(std::move(New));
    }
    Columns.push_back({Columns.size(), Of, std::max<uint64_t>(Ns, 1)});
  }

  /// The chosen type also stands for time or for cycles. Bytes pass for cycles
  /// only on request.
  void lead(size_t Chosen, const Twine &Title, bool IsRequested) {
    Column Own = Columns[Chosen];
    const profile::Metric &M = To.Out.Metrics[Own.Of];
    MetricId Usual = M.isTime() ? metric::Time : metric::Cycles;
    if (!M.isTime() && Own.Of >= metric::NumUsual)
      To.Out.Chosen = Own.Of;
    if (M.isTime() || (To.Out.Chosen && !To.Out.has(Usual) &&
                       (IsRequested || M.Unit != profile::unit::Bytes))) {
      To.claim(Usual);
      To.Out.Metrics[Usual].IsStandIn = true;
      Columns.push_back({Chosen, Usual, Own.Scale});
      To.note((M.isTime() ? "Time is" : "Cycles stand for") +
              (" pprof's " + Title + "."));
    }
  }

  void describe() {
    To.run().StartNs = File.StartNs;
    To.run().ElapsedNs = File.ElapsedNs;
    if (!File.Mappings.empty())
      To.run().Program = string(File.Mappings[0].Path);
    for (uint64_t Comment : File.Comments) {
      StringRef Text = string(Comment);
      // Footfall's own exports say what they lack.
      if (Text.consume_front("incomplete: "))
        To.noteDamage("it was exported from an incomplete profile");
      if (!Text.empty())
        To.Out.Sets[0].Annotations.push_back(Text.str());
    }
  }

  /// It is in RE2's syntax, of which this takes what POSIX has too, less what
  /// could take very long.
  std::optional<Regex> compile(StringRef Pattern) {
    constexpr size_t Longest = 16384;
    if (Pattern.empty())
      return std::nullopt;
    if (Pattern.size() <= Longest &&
        !Regex(R"(\\[[:alnum:]]|\{[0-9]|\(\?)").match(Pattern))
      if (Regex Whole(("^(" + Pattern + ")$").str()); Whole.isValid())
        return Whole;
    To.note("The file's pattern of frames to drop or keep, " + quote(Pattern) +
            ", is not understood, and is ignored.");
    return std::nullopt;
  }

  bool isDropped(StringRef Name) {
    if (!Dropped || Name.empty())
      return false;
    To.spend(Name.size() * File.Strings[File.DropFrames].size() / 16);
    // A return type stays.
    Name =
        Name.take_front(analysis::withoutSignature(Name).end() - Name.begin());
    Name.consume_front(".");
    return !To.isTooLarge() && Dropped->match(Name) &&
           !(Kept && Kept->match(Name));
  }

  Frame frameFor(const PprofFile::Line &L, Index Module) {
    auto It = Functions.find(L.Function);
    if (It == Functions.end()) {
      fail("it refers to function " + Twine(L.Function) +
           ", which it does not have");
      return {};
    }
    const PprofFile::Function &F = *It->second;
    auto LineOf = [](uint64_t Number) -> uint32_t {
      return Number <= INT32_MAX ? Number : 0;
    };
    StringRef Name = string(F.Name), Symbol = string(F.Symbol);
    Index Source = To.fileFor(string(F.File));
    Index Function = To.functionFor(!Symbol.empty() ? Symbol
                                    : !Name.empty() ? Name
                                                    : UnknownFunction,
                                    Module, {Source, LineOf(F.FirstLine)});
    // pprof strips a C++ name of its parameters; the symbol still has them.
    if (!Symbol.empty() && Name != Symbol && !Symbol.starts_with("_Z"))
      To.Out.Functions[Function].Name = Name;
    return {Function,
            {Source, Source == None ? 0 : LineOf(L.Number)},
            isDropped(Name)};
  }

  void resolve(Place &P) {
    const PprofFile::Location &L = *P.From;
    auto It = Mappings.find(L.Mapping);
    PprofFile::Mapping M = It == Mappings.end() ? decltype(M)() : *It->second;
    StringRef Path = string(M.Path);
    Index Module = To.moduleFor(Path);
    if (Module != None)
      To.Out.Modules[Module].BuildId = string(M.BuildId);
    for (const PprofFile::Line &Line : reverse(L.Lines))
      P.Frames.push_back(frameFor(Line, Module));
    if (!P.Frames.empty())
      return;
    To.note("Some addresses have no names; 'pprof -proto PROGRAM FILE' writes "
            "a copy that has them.");
    std::string Name =
        names::nameForAddress(Path, L.Address - M.Start + M.Offset);
    P.Frames.push_back({To.functionFor(Name, Module)});
  }

  Index threadFor(ArrayRef<PprofFile::Label> Labels) {
    std::string Key;
    for (const PprofFile::Label &L : Labels)
      // Other numbers, such as the size of an allocation, are no kind of owner.
      if (L.Text || isTid(L.Key))
        Key.append(reinterpret_cast<const char *>(&L), sizeof(L));
    auto [It, IsNew] = Threads.try_emplace(Key);
    if (!IsNew)
      return It->second;
    To.spend(Key.size());
    uint32_t Tid = 0;
    std::string Name;
    std::vector<std::string> Words;
    for (const PprofFile::Label &L : Labels) {
      StringRef Text = string(L.Text);
      if (isTid(L.Key) && (!L.Text || !Text.getAsInteger(10, Tid)))
        Tid = L.Text ? Tid : L.Number;
      else if (L.Text && isKey(string(L.Key), {"thread", "threadname"}))
        Name = Text;
      else if (L.Text)
        Words.push_back((string(L.Key) + "=" + Text).str());
    }
    sort(Words);
    if (!Words.empty())
      To.note("Each set of pprof's labels is shown as a thread.");
    if (!Name.empty())
      Words.insert(Words.begin(), Name);
    return It->second = To.addThread(Tid, join(Words, " "));
  }

  bool isTid(uint64_t Key) const {
    constexpr size_t LongestKey = 16;
    return Key < File.Strings.size() &&
           isKey(File.Strings[Key].take_front(LongestKey), {"tid", "threadid"});
  }

  void addSample(const PprofFile::Sample &S) {
    if (S.Values.size() != File.Types.size())
      return fail("a sample has " + Twine(S.Values.size()) + " values for " +
                  Twine(File.Types.size()) + " sample types");
    Values Self;
    for (auto [Place, Of, Scale] : Columns) {
      if (S.Values[Place] <= LargestFigure)
        Self.at(Of) = SaturatingMultiply(S.Values[Place], Scale);
      else if (Of >= metric::NumUsual && Of != To.Out.Chosen)
        Negative.insert(Of);
      else
        return fail("it has negative values, as a difference does; give the "
                    "two profiles to 'footfall diff'");
    }
    if (!Self.any())
      return;

    Index Context = threadFor(S.Labels);
    Frame Last{None};
    bool HasKept = false, IsCut = false;
    for (uint64_t Id : reverse(S.Locations)) {
      auto It = Locations.find(Id);
      if (It == Locations.end())
        return fail("it refers to location " + Twine(Id) +
                    ", which it does not have");
      if (It->second.Frames.empty())
        resolve(It->second);
      To.spend(It->second.Frames.size() - 1);
      if (!Fault.empty() || To.isTooLarge())
        return;
      for (const Frame &F : It->second.Frames) {
        IsCut |= HasKept && F.IsDropped;
        HasKept |= !F.IsDropped;
        if (!IsCut)
          Context =
              To.contextFor(Context, F.Function, std::exchange(Last, F).Where);
      }
    }
    if (Last.Function == None)
      Context = To.contextFor(Context, To.functionFor(UnknownFunction));
    To.add(Context, Self, Last.Where);
  }

  const PprofFile &File;
  Draft &To;
  std::string Fault;
  std::vector<Column> Columns;
  std::optional<Regex> Dropped, Kept;
  std::set<MetricId> Negative;
  // A DenseMap reserves some keys, and an id can be any number.
  std::unordered_map<uint64_t, const PprofFile::Mapping *> Mappings;
  std::unordered_map<uint64_t, const PprofFile::Function *> Functions;
  std::unordered_map<uint64_t, Place> Locations;
  StringMap<Index> Threads;
};

} // namespace

Error readPprof(StringRef Bytes, const Hints &Given, Draft &To) {
  Expected<PprofFile> File = parsePprof(Bytes, To);
  if (!File)
    return File.takeError();
  return PprofReader(*File, To).run(Given.Event);
}

} // namespace footfall::imports
