// A function's instructions in their order, below the source line of each.

#include "analysis/source/Assembly.h"
#include "names/ShortNames.h"
#include "report/format/Amounts.h"
#include "report/format/SourceText.h"
#include "report/format/Units.h"
#include "report/views/Views.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace footfall::report {
namespace {

using analysis::AssemblyInstruction;
using analysis::AssemblyListing;
using analysis::AssemblyRun;

constexpr StringLiteral ProbeMark = "[probe]";

class AssemblyPrinter {
public:
  AssemblyPrinter(const Page &To, const Profile &P, const Flat &Figures,
                  const AssemblyListing &Code, const analysis::PathMap &Map)
      : To(To), P(P), Figures(Figures), Code(Code), Of(P.mainMetric()) {
    for (const profile::File &F : Code.Files)
      Sources.push_back(analysis::findSource(P, F, Map));
    for (const analysis::Source &Found : Sources)
      Texts.emplace_back(Found.Text);
  }

  void run() {
    Rows.push_back(
        {{"count", "each", P.Metrics[Of].Name, "share", "address"}, Ink::Bold});
    for (const AssemblyRun &Run : Code.Runs) {
      if (Run.File != None)
        addSource(Run);
      for (const AssemblyInstruction &I : Run.Instructions)
        addInstruction(I);
    }
    for (auto [F, Found] : zip_equal(Code.Files, Sources))
      if (Found.Is == analysis::Source::State::Changed)
        To.paragraph(F.Name + ": " + Found.Warning, Ink::Warm);
    print();
  }

private:
  struct Row {
    std::array<std::string, 5> Figures;
    Ink Colour;
    std::string Text, Note;
  };

  void addSource(const AssemblyRun &Run) {
    std::optional<double> Each = Run.Whole.eachNs(P);
    Rows.push_back(
        {{Run.Whole.Count ? formatCount(*Run.Whole.Count) : "",
          Each ? formatEachTime(*Each) : ""},
         Ink::Bold,
         formatv("{0}:{1}  {2}", sys::path::filename(Code.Files[Run.File].Name),
                 Run.Line, StringRef(Texts[Run.File].line(Run.Line)).ltrim()),
         Run.InlinedFrom.empty()
             ? ""
             : "[inlined " + analysis::fitName(Run.InlinedFrom, LongestName) +
                   "]"});
  }

  void addInstruction(const AssemblyInstruction &I) {
    uint64_t Value = I.Own.Self[Of];
    Rows.push_back(
        {{I.Calls ? formatCount(*I.Calls) : "", "",
          Value ? formatValue(P.Metrics[Of], Value) : "",
          Value ? formatShare(Value, Figures.Total[Of]) : "",
          utohexstr(I.Address, /*LowerCase=*/true)},
         I.IsProbe && !Value ? Ink::Faint : heatOf(Value, Figures.Total[Of]),
         "    " + I.Text +
             (I.Label.empty()
                  ? ""
                  : " <" + analysis::fitName(I.Label, LongestName) + ">"),
         I.IsProbe ? ProbeMark.str() : ""});
  }

  /// A column with nothing in it is left out.
  void print() const {
    std::array<size_t, 5> Widths{};
    for (const Row &Each : drop_begin(Rows))
      for (auto [Width, Text, Title] :
           zip_equal(Widths, Each.Figures, Rows.front().Figures))
        Width =
            Text.empty() ? Width : std::max({Width, Text.size(), Title.size()});
    for (const Row &Each : Rows) {
      std::string Line;
      raw_string_ostream Stream(Line);
      for (auto [Width, Text] : zip_equal(Widths, Each.Figures))
        if (Width)
          Stream << right_justify(Text, Width) << "  ";
      Stream << Each.Text;
      To.write(StringRef(Line).rtrim(), Each.Colour);
      if (!Each.Note.empty())
        To.write("  " + Each.Note, Ink::Faint);
      To.line();
    }
  }

  static constexpr size_t LongestName = 60;

  const Page &To;
  const Profile &P;
  const Flat &Figures;
  const AssemblyListing &Code;
  const MetricId Of;
  std::vector<analysis::Source> Sources;
  std::vector<SourceText> Texts;
  std::vector<Row> Rows;
};

} // namespace

Error printAssembly(const Page &To, const Profile &P, StringRef Query,
                    const analysis::PathMap &Map) {
  Flat Figures = analysis::flatten(P);
  Expected<std::vector<Index>> Functions =
      analysis::findAssemblyFunctions(P, Figures, Query);
  if (!Functions)
    return Functions.takeError();
  MetricId Of = P.mainMetric();
  for (Index F : *Functions) {
    Expected<AssemblyListing> Code = analysis::listAssembly(P, F);
    if (!Code)
      return Code.takeError();
    const analysis::FlatRow &Own = Figures.Rows[F];
    To.line(P.Functions[F].Name + " in " +
                P.Modules[P.Functions[F].Module].Name,
            Ink::Bold);
    std::vector<std::string> Parts;
    if (Own.calls())
      Parts.push_back(formatCount(Own.calls(), "call"));
    if (Of != metric::Calls)
      Parts.push_back(describeAmount(P, Of, Own.Self[Of]) + " in its own code");
    if (uint64_t InProbes = Code->Probes.Self[Of])
      Parts.push_back(formatValue(P.Metrics[Of], InProbes) +
                      " of that in probes");
    To.paragraph(join(Parts, ", "));
    AssemblyPrinter(To, P, Figures, *Code, Map).run();
    To.line();
  }
  To.paragraph(ProbeMark + ": Footfall's own" +
                   (P.ProbeRatio > 0 ? ", whose time is left out" : "") +
                   ". Beside a source line, count and each are of all that "
                   "line's code in the function.",
               Ink::Faint);
  printOmission(To, P, Figures);
  printSampling(To, P);
  printLosses(To, P);
  return Error::success();
}

} // namespace footfall::report
