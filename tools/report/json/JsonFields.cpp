// Writes figures into JSON. One that was not measured is null, never zero.

#include "report/json/JsonFields.h"
#include "analysis/source/Assembly.h"
#include "analysis/totals/Stalls.h"

using namespace llvm;

namespace footfall::report {
namespace {

/// The usual metrics also have fields of their own.
struct Field {
  StringLiteral Key;
  Column Shows;
};

constexpr Field SumFields[] = {
    {"calls", {metric::Calls}},        {"time_ns", {metric::Time}},
    {"cycles", {metric::Cycles}},      {"running_ns", {metric::Running}},
    {"waiting_ns", {metric::Waiting}}, {"samples", {metric::Samples}}};

/// An arc has the first four.
constexpr Field RowFields[] = {
    {"calls", {metric::Calls}},
    {"total_ns", {metric::Time, Extent::Total}},
    {"total_cycles", {metric::Cycles, Extent::Total}},
    {"total_samples", {metric::Samples, Extent::Total}},
    {"total_running_ns", {metric::Running, Extent::Total}},
    {"total_waiting_ns", {metric::Waiting, Extent::Total}},
    {"self_ns", {metric::Time}},
    {"self_cycles", {metric::Cycles}},
    {"self_samples", {metric::Samples}},
    {"self_running_ns", {metric::Running}},
    {"self_waiting_ns", {metric::Waiting}}};
constexpr size_t NumArcFields = 4;

} // namespace

void writeLosses(JsonObject &Out, const Profile &P) {
  Out.flag("complete", P.isComplete());
  Out.texts("warnings", describeLosses(P));
}

void writePosition(JsonObject &Out, const Profile &P, profile::Position Where) {
  const profile::File *File =
      Where.File == None ? nullptr : &P.Files[Where.File];
  Out.text("file", File ? StringRef(File->Name) : "", File);
  Out.number("line", Where.Line, Where.Line != 0);
  Out.text("path", File ? StringRef(File->Path) : "", File);
}

void writeIdentity(JsonObject &Out, const Profile &P, Index Function) {
  const profile::Function &F = P.Functions[Function];
  Out.text("name", F.Name);
  Out.text("symbol", F.Symbol, !F.IsInlined);
  Out.text("module",
           F.Module == None ? "" : StringRef(P.Modules[F.Module].Name),
           F.Module != None);
  writePosition(Out, P, F.Start);
}

JsonFigures::JsonFigures(const Profile &P)
    : P(P), All(P.Metrics.present()), Few(P.Metrics.others()) {
  for (const Metric &M : P.Metrics)
    Keys.push_back(JsonObject::escape(M.Name));
  if (P.Chosen && !is_contained(Few, *P.Chosen))
    Few.push_back(*P.Chosen);
}

void JsonFigures::heading(JsonObject &Out) const {
  Out.number("schema", JsonSchema);
  writeLosses(Out, P);
  std::vector<std::string> Notes = P.Notes;
  append_range(Notes, describeSampling(P));
  Out.texts("notes", Notes);
  json::Array Estimated;
  if (P.HasEstimatedTotals)
    Estimated.push_back("totals");
  if (P.HasEstimatedPaths)
    Estimated.push_back("paths");
  Out.value("estimated", std::move(Estimated));
  Out.list("metrics", All, [&](JsonObject &Row, MetricId Of) {
    Row.text("name", P.Metrics[Of].Name);
    Row.text("unit", P.Metrics[Of].Unit);
    Row.flag("exact", P.Metrics[Of].IsExact);
  });
  Out.text("metric", P.Metrics[P.mainMetric()].Name);
  if (!P.LeftOut)
    return Out.null("left_out");
  JsonObject Gone = Out.object("left_out");
  sum(Gone, *P.LeftOut);
}

void JsonFigures::sum(JsonObject &Out, const Values &Sum) const {
  for (const Field &F : SumFields)
    Out.number(F.Key, Sum[F.Shows.Of], P.has(F.Shows.Of));
  JsonObject Each = Out.object("metrics");
  for (MetricId Of : All)
    Each.number(Keys[Of], Sum[Of]);
}

void JsonFigures::figures(JsonObject &Out, const analysis::Figures &Own,
                          analysis::Owner Whose) const {
  bool IsArc = Whose.Part == analysis::Owner::Arc;
  for (const Field &F :
       ArrayRef(RowFields).take_front(IsArc ? NumArcFields : SIZE_MAX))
    Out.number(F.Key, valueForScripts(P, Own, F.Shows, Whose));
  JsonObject Each = Out.object("metrics");
  for (MetricId Of : Whose.Part == analysis::Owner::Whole ? All : Few) {
    JsonObject Both = Each.object(Keys[Of]);
    auto Write = [&](StringRef Key, Extent Over) {
      Figure F = figureOf(P, Own, {Of, Over}, Whose);
      Both.number(Key, F.Value, F.Is != Figure::Unknown);
    };
    if (!IsArc)
      Write("self", Extent::Self);
    Write("total", Extent::Total);
  }
}

void JsonFigures::function(JsonObject &Out, Index Function,
                           const analysis::FlatRow &Own) const {
  const profile::Function &F = P.Functions[Function];
  analysis::Activity Is = analysis::activityOf(P, Function, Own);
  writeIdentity(Out, P, Function);
  Out.flag("instrumented", F.IsInstrumented);
  Out.flag("recursive", Own.IsRecursive);
  Out.flag("inlined", F.IsInlined);
  Out.text("held_up", Is == analysis::Activity::Stalled ? "stalled" : "waiting",
           Is != analysis::Activity::Computing);
  figures(Out, Own, {Function});
}

void JsonFigures::arc(JsonObject &Out, const analysis::Arc &A) const {
  figures(Out, A.figures(), A.owner());
}

void JsonFigures::line(JsonObject &Out,
                       const analysis::LineFigures &Line) const {
  Out.number("count", Line.Count);
  Out.number("cycles", Line.self(P, metric::Cycles).known());
  if (Figure Time = Line.self(P, metric::Time); Time.isKnown())
    Out.number("self_ns", Time.Value);
  if (std::optional<double> Each = Line.eachNs(P))
    Out.value("each_ns", *Each);
  JsonObject Each = Out.object("metrics");
  for (MetricId Of : All)
    if (Figure Own = Line.self(P, Of); Own.isKnown())
      Each.number(Keys[Of], Own.Value);
}

void JsonFigures::instruction(JsonObject &Out, const Values &Own) const {
  JsonObject Each = Out.object("metrics");
  for (MetricId Of : All)
    if (analysis::isSampledByAddress(P, Of))
      Each.number(Keys[Of], Own[Of]);
}

} // namespace footfall::report
