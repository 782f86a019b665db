// A case keeps only what its row needs, since its profiles may be large.

#include "report/diff/DiffCases.h"
#include "analysis/diff/DiffCaveats.h"
#include "report/diff/DiffFigures.h"
#include "report/format/Units.h"
#include "report/json/JsonFields.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using footfall::analysis::Verdict;

namespace footfall::report {

static bool isCompared(const DiffCase &C) {
  return C.Is != Mark::Gone && C.Is != Mark::New && C.Refusal.empty();
}

static double eachOf(const DiffCase &C, Side S) {
  return static_cast<double>(C.Total[S]) / static_cast<double>(C.Iterations);
}

DiffCase DiffCase::of(std::string Name, const Diff &D,
                      const std::optional<analysis::Gate> &Gate,
                      analysis::GateRules Rules) {
  const Change Total = totalToJudge(D, Rules);
  const analysis::Sides<uint64_t> Counts = iterationsOf(D);
  DiffCase New{std::move(Name), markOf(Total), D.metric(), Total,
               D.metric().IsLevel ? 1 : Counts.New};
  double Most = 0;
  for (Index F = 0; F != D.numFunctions() && Total.grew(); ++F) {
    const Change Own = D.self(D.talliesOf(F));
    auto Each = [&](Side S) {
      return static_cast<double>(Own[S]) / static_cast<double>(Counts[S]);
    };
    if (double More = Each(Side::New) - Each(Side::Old); More > Most) {
      Most = More;
      New.Culprit = D.function(F).label();
    }
  }
  for (const analysis::Caveat &Each : findCaveats(D))
    New.Warnings.push_back(Each.Text);
  if (!Gate)
    return New;
  New.Verdict = Gate->Is;
  New.IsSlower = Gate->Slower.has_value();
  for (const analysis::Limit &Each : Gate->Limits)
    if (Each.Is == Verdict::Failed)
      New.Failed.push_back(D.Both.New->Metrics[Each.Of].Name);
  return New;
}

void printCases(DiffWriter &To, ArrayRef<DiffCase> Cases) {
  const DiffCase *First = find_if(Cases, isCompared);
  const std::string Unit = First == Cases.end() ? "" : First->Of.Name;
  DiffTable Shown{
      {"", "old " + Unit, "new", "change", "gate"}, "case", "grew most"};
  for (const DiffCase &C : Cases) {
    Table::Row Row{{signOf(C.Is).str(), "-", "-",
                    !C.Refusal.empty()   ? "-"
                    : C.Is == Mark::Gone ? "gone"
                                         : "new",
                    C.Refusal.empty() ? "" : "REFUSED"},
                   C.Name};
    if (isCompared(C))
      Row.Figures = {signOf(C.Is).str(),
                     formatEachCall(C.Of, eachOf(C, Side::Old)),
                     formatEachCall(C.Of, eachOf(C, Side::New)),
                     formatGrowth(C.Total.Old, C.Total.New),
                     !C.Verdict                          ? ""
                     : C.Verdict == Verdict::Failed      ? "FAILED"
                     : C.Verdict == Verdict::WithinError ? "unsure"
                                                         : "passed"};
    Row.Place = To.shorten(C.Culprit);
    Row.Colour = inkFor(C.Is, C.Total);
    Shown.Rows.push_back(std::move(Row));
  }
  To.table(std::move(Shown));
  To.gap();
  printCasesVerdict(To, Cases, /*ShowsPass=*/true);
}

void printCasesVerdict(DiffWriter &To, ArrayRef<DiffCase> Cases,
                       bool ShowsPass) {
  size_t NumJudged = 0, NumFailed = 0;
  for (const DiffCase &C : Cases) {
    NumJudged += C.Verdict.has_value();
    NumFailed += !C.Failed.empty() || !C.Refusal.empty();
    if (!C.Refusal.empty())
      To.paragraph({{"REFUSED: "}, literal(C.Name), {": "}, literal(C.Refusal)},
                   Ink::Hot);
    for (const std::string &Text : C.Warnings)
      To.paragraph({{"Warning: "}, literal(C.Name), {": " + Text + "."}},
                   Ink::Warm);
    if (!C.Failed.empty())
      To.paragraph({{"FAILED: "},
                    literal(C.Name),
                    {" is above the limit on "},
                    literal(join(C.Failed, ", ")),
                    {"."}},
                   Ink::Hot);
    if (C.IsSlower)
      To.paragraph({{"Warning: "},
                    literal(C.Name),
                    {" took far longer, which the counts do not show."}},
                   Ink::Warm);
  }
  if (ShowsPass && NumJudged && !NumFailed)
    To.paragraph({{"Passed: " + formatCount(NumJudged, "case") + "."}},
                 Ink::Bold);
}

void printCasesJson(raw_ostream &Stream, ArrayRef<DiffCase> Cases) {
  {
    JsonObject Out(Stream);
    Out.number("schema", JsonSchema);
    Out.list("cases", Cases, [&](JsonObject &Row, const DiffCase &C) {
      Row.text("name", C.Name);
      Row.text("status", wordFor(C.Is));
      Row.text("metric", C.Of.Name, isCompared(C));
      for (Side S : analysis::BothSides)
        Row.value(S == Side::Old ? "old" : "new",
                  isCompared(C) ? json::Value(eachOf(C, S)) : nullptr);
      Row.text("verdict", wordFor(C.Verdict.value_or(Verdict::Passed)),
               C.Verdict.has_value());
      Row.texts("failed", C.Failed);
      Row.text("refusal", C.Refusal, !C.Refusal.empty());
      Row.texts("warnings", C.Warnings);
      Row.flag("slower", C.IsSlower);
    });
  }
  Stream << '\n';
}

} // namespace footfall::report
