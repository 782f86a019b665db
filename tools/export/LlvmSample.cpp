// The format is described in LLVM's SampleProfReader.h. It has a count for each
// block of the source, which it knows by its line within its function and by a
// discriminator, and a function within a function for each inlined call.
//
// The optimiser may have split one block of the source, or copied it. The two
// cannot be told apart, so it gets the largest count, as from LLVM's own tools.

#include "export/LlvmSample.h"
#include "analysis/source/Bodies.h"
#include "analysis/source/Sites.h"
#include "analysis/totals/Flat.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace footfall::analysis;

namespace footfall::exports {
namespace {

/// A line's offset, and a discriminator.
using Offset = std::pair<uint16_t, uint32_t>;

raw_ostream &printOffset(raw_ostream &Out, Offset At, unsigned Depth) {
  Out.indent(Depth) << At.first;
  if (At.second)
    Out << '.' << At.second;
  return Out << ": ";
}

/// The reader would take others for other kinds of line.
bool isPlain(StringRef Symbol) {
  return !Symbol.empty() && !isDigit(Symbol[0]) && all_of(Symbol, [](char C) {
    return isAlnum(C) || !isASCII(C) || StringRef("_.$").contains(C);
  });
}

/// The profile is read before the optimiser makes copies for constant
/// arguments.
StringRef originalOf(StringRef Symbol) {
  return Symbol.split(".specialized.").first;
}

struct Samples {
  struct Line {
    uint64_t Count = 0;
    std::map<StringRef, uint64_t> Targets;
  };
  std::map<Offset, Line> Lines;
  std::map<std::pair<Offset, StringRef>, Samples> Inlined;
  uint64_t Entries = 0;

  uint64_t total() const {
    uint64_t Sum = 0;
    for (const Line &Each : make_second_range(Lines))
      Sum += Each.Count;
    for (const Samples &Each : make_second_range(Inlined))
      Sum += Each.total();
    return Sum;
  }

  void add(const Samples &More) {
    Entries += More.Entries;
    for (const auto &[At, Each] : More.Lines) {
      Lines[At].Count += Each.Count;
      for (auto [Target, Calls] : Each.Targets)
        Lines[At].Targets[Target] += Calls;
    }
    for (const auto &[Call, Each] : More.Inlined)
      Inlined[Call].add(Each);
  }

  void print(raw_ostream &Out, unsigned Depth) const {
    for (const auto &[At, Each] : Lines) {
      printOffset(Out, At, Depth) << Each.Count;
      for (auto [Target, Calls] : Each.Targets)
        if (Calls && isPlain(Target))
          Out << ' ' << Target << ':' << Calls;
      Out << '\n';
    }
    for (const auto &[Call, Each] : Inlined)
      if (isPlain(Call.second)) {
        printOffset(Out, Call.first, Depth)
            << Call.second << ':' << Each.total() << '\n';
        Each.print(Out, Depth + 1);
      }
  }
};

class BodyReader {
public:
  BodyReader(const Profile &P, const SiteTargets &Known, const SolvedBody &B)
      : P(P), Known(Known), B(B), Notes(B.Info.Notes) {}

  Samples run() {
    Whole.Entries = B.Blocks.front().count();
    for (auto [Marks, Count] : zip_equal(Notes.Marks, B.Counts))
      for (auto [Location, Discriminator, Factor] : Marks)
        if (Samples::Line *Line = lineAt(Location, Discriminator))
          Line->Count =
              std::max(Line->Count, profile::atLeastZero(Count) * Factor);
    for (auto [I, Call] : enumerate(B.calls()))
      if (Samples::Line *Line = Call.Count ? lineAt(B.Info.Sites[I].Location,
                                                    Notes.SiteDiscriminators[I])
                                           : nullptr)
        addTargets(*Line, I, Call.Count);
    return std::move(Whole);
  }

private:
  Offset offsetOf(uint32_t Location, uint32_t Discriminator) const {
    return {B.Info.location(Location).Line -
                Notes.Scopes[Location - 1].FirstLine,
            Discriminator};
  }

  /// Null for code that was inlined at a call of no line.
  Samples *functionAt(uint32_t Location) {
    const trace::Location &Where = B.Info.location(Location);
    const auto &Scope = Notes.Scopes[Location - 1];
    if (!Where.InlinedAt)
      return Scope.FirstLine == B.Info.Line ? &Whole : nullptr;
    Samples *Caller = functionAt(Where.InlinedAt);
    return Caller
               ? &Caller
                      ->Inlined[{offsetOf(Where.InlinedAt, Scope.Discriminator),
                                 Where.InlinedName}]
               : nullptr;
  }

  Samples::Line *lineAt(uint32_t Location, uint32_t Discriminator) {
    Samples *In = Location && B.Info.location(Location).Line
                      ? functionAt(Location)
                      : nullptr;
    return In ? &In->Lines[offsetOf(Location, Discriminator)] : nullptr;
  }

  void addTargets(Samples::Line &To, uint32_t Site, uint64_t Count) const {
    if (StringRef Callee = calleeOf(B.Of, B.Info.Sites[Site]);
        !Callee.empty()) {
      To.Targets[originalOf(Callee)] += Count;
      return;
    }
    std::vector<SiteTargets::Target> Targets =
        Known.of(B.Function, B.Of, B.Info, Site);
    uint64_t All = 0;
    for (SiteTargets::Target Each : Targets)
      All += Each.Calls;
    for (auto [Function, Calls] : Targets)
      To.Targets[originalOf(P.Functions[Function].Symbol)] +=
          __uint128_t{Calls} * Count / std::max(All, Count);
  }

  const Profile &P;
  const SiteTargets &Known;
  const SolvedBody &B;
  const trace::CompilerNotes &Notes;
  Samples Whole;
};

} // namespace

std::string makeLlvmSample(const Profile &P) {
  const SiteTargets Known(P);
  std::map<StringRef, Samples> Functions;
  forEachBody(P, {.HasNotes = true}, [&](const SolvedBody &B) {
    StringRef Symbol = originalOf(B.Info.Symbol);
    if (B.Info.Notes.Marks.empty() || B.Blocks.empty() || !isPlain(Symbol))
      return;
    Samples Own = BodyReader(P, Known, B).run();
    // And before it splits coroutines.
    if (Symbol.consume_back(".resume") || Symbol.consume_back(".destroy") ||
        Symbol.consume_back(".cleanup"))
      Own.Entries = 0;
    Functions[Symbol].add(Own);
  });
  std::string Text;
  raw_string_ostream Out(Text);
  for (const auto &[Symbol, Each] : Functions)
    if (uint64_t Total = Each.total()) {
      Out << Symbol << ':' << Total << ':' << Each.Entries << '\n';
      Each.print(Out, 1);
    }
  return Text;
}

void writeSymbolOrder(raw_ostream &Out, const Profile &P, MetricId By) {
  StringSet<> Written;
  for (Index F : flatten(P).sorted(P, {By}))
    if (const profile::Function &Each = P.Functions[F];
        Each.IsInstrumented && !Each.IsInlined && isPlain(Each.Symbol) &&
        Written.insert(Each.Symbol).second)
      Out << Each.Symbol << '\n';
}

} // namespace footfall::exports
