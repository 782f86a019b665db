// Finds the scene for a question, and writes what all answers share. As in the
// JSON report, a figure that was not measured is null.

#include "viewer/answers/Reply.h"
#include "report/format/Summary.h"
#include "report/json/JsonObject.h"

#include <numeric>

using namespace llvm;

namespace footfall::viewer {
namespace {

constexpr std::pair<StringLiteral, Error (*)(Reply &)> Topics[] = {
    {"summary", answerSummary},     {"rows", answerRows},
    {"advice", answerAdvice},       {"hotpath", answerHotPath},
    {"flame", answerFlame},         {"function", answerFunction},
    {"durations", answerDurations}, {"graph", answerGraph},
    {"files", answerFiles},         {"source", answerSource},
    {"assembly", answerAssembly},   {"timeline", answerTimeline}};

MetricId chooseMetric(const Subject &Of, const Scene &Shown, StringRef Name) {
  for (StringRef Wanted : {Name, StringRef(Of.From.Metric)})
    if (std::optional<MetricId> Found = Shown.profile().Metrics.find(Wanted);
        Found && (!Shown.compares() || Shown.profile(Side::Old).has(*Found)))
      return *Found;
  return Shown.metrics().front();
}

Expected<Answer> tryAnswer(Subject &Of, StringRef Topic, const Query &Q,
                           bool DescribesFunctions) {
  const auto *Entry =
      find_if(Topics, [&](const auto &Each) { return Each.first == Topic; });
  if (Entry == std::end(Topics))
    return createStringError("The server knows nothing of '" + Topic + "'.");
  Expected<Selection> Selected = Of.selectionFor(Q);
  Expected<std::shared_ptr<Scene>> Shown =
      Selected ? Of.sceneFor(*Selected) : Selected.takeError();
  if (!Shown)
    return Shown.takeError();
  if ((*Shown)->metrics().empty())
    return createStringError("The two profiles have no figure in common.");

  Answer Result;
  raw_string_ostream Stream(Result.Json);
  json::OStream Out(Stream);
  Reply R(Of, *Selected, **Shown, Q, Out);
  Out.objectBegin();
  Error Failure = Entry->second(R);
  if (DescribesFunctions)
    Out.attributeObject("functions", [&] {
      for (Index Id : R.Mentioned)
        Out.attributeObject(spell(Of.Functions.keyOf(Id)), [&] {
          R.text("label", R.label(Id));
          R.describe(Id);
        });
    });
  Out.objectEnd();
  if (Failure)
    return Failure;
  Result.Mentioned.assign(R.Mentioned.begin(), R.Mentioned.end());
  return std::move(Result);
}

} // namespace

Reply::Reply(Subject &Of, const Selection &Selected, Scene &Shown,
             const Query &Q, json::OStream &Out)
    : Of(Of), Selected(Selected), Shown(Shown), Q(Q), Out(Out),
      By(chooseMetric(Of, Shown, Q.text("figure"))) {}

StringRef Reply::label(Index Id) { return labels()[Id]; }

ArrayRef<std::string> Reply::labels() { return Of.Functions.labels(style()); }

std::string Reply::mention(Index Id) {
  Mentioned.insert(Id);
  return spell(Of.Functions.keyOf(Id));
}

Expected<Index> Reply::function() const {
  return Of.Functions.find(Q.text("fn"));
}

Tallies Reply::talliesOf(Index Id) const {
  Tallies Both{{}, {Id}};
  for (Side S : Shown.sides())
    Both[S] = Shown.Slices[S]->flat().Rows[Id];
  return Both;
}

std::vector<MetricId> Reply::offered() const {
  // Each one has answers of its own, and each answer has every metric.
  constexpr size_t MostRecorded = 32;
  std::vector<MetricId> Metrics = Shown.usefulMetrics();
  if (isRecorded())
    Metrics.resize(std::min(Metrics.size(), MostRecorded));
  for (MetricId Extra : {chooseMetric(Of, Shown, ""), By})
    if (!is_contained(Metrics, Extra))
      Metrics.push_back(Extra);
  return Metrics;
}

analysis::Change Reply::changeOf(const Tallies &Both, Column C) const {
  if (!Shown.compares())
    return {};
  analysis::Diff Changes = Shown.changes(C.Of);
  return Changes.has(C.Of) ? Changes.change(Both, C) : analysis::Change();
}

ArrayRef<StringLiteral> Reply::modes() const {
  static constexpr StringLiteral Modes[] = {"absolute", "delta", "ratio"};
  return ArrayRef(Modes).take_front(Shown.compares() ? std::size(Modes) : 1);
}

analysis::Rank Reply::rankOf(const Tallies &Both, Column C,
                             StringRef Mode) const {
  if (!Shown.compares() || (Mode != "delta" && Mode != "ratio"))
    return analysis::rankOf(Both.New, C);
  return Shown.changes(C.Of == metric::Calls ? By : C.Of)
      .rankOf(Both, {C, Mode == "ratio"});
}

Error Reply::requireTotals() const {
  if (all_of(Shown.sides(), [&](Side S) { return Shown.profile(S).HasTotals; }))
    return Error::success();
  return createStringError(
      "The profile does not say who called whom, so it has "
      "no totals and no callers. See Functions.");
}

void Reply::noise(const Tallies &Both) {
  if (!changeOf(Both, {metric::Time}).Error &&
      !changeOf(Both, {metric::Samples}).Error)
    return;
  auto Write = [&](StringRef Name, auto Read) {
    Out.attributeObject(Name, [&] {
      values("self", [&](MetricId M) { return Read(changeOf(Both, {M})); });
      values("total", [&](MetricId M) {
        return Read(changeOf(Both, {M, Extent::Total}));
      });
    });
  };
  Write("noise", [](const analysis::Change &C) { return C.Error; });
  Write("byChance", [](const analysis::Change &C) { return +isByChance(C); });
}

void Reply::orders(StringRef Name, ArrayRef<Tallies> Rows,
                   ArrayRef<StringLiteral> Sorts) {
  if (!isRecorded() || Rows.size() < 2)
    return;
  Out.attributeObject(Name, [&] {
    for (MetricId M : offered())
      for (StringRef Sort : Sorts)
        for (StringRef Mode : modes()) {
          std::vector<Index> Order(Rows.size());
          std::iota(Order.begin(), Order.end(), 0);
          analysis::sortByRank(Order, [&](Index I) {
            return rankOf(Rows[I], columnFor(Sort, M), Mode);
          });
          Out.attribute((Twine(M) + " " + Sort + " " + Mode).str(),
                        json::Array(Order));
        }
  });
}

void Reply::text(StringRef Name, StringRef Value) {
  Out.attribute(Name, report::jsonText(Value));
}

void Reply::flag(StringRef Name, bool Value) {
  if (Value)
    Out.attribute(Name, true);
}

void Reply::costs(const Tallies &Both, Owner Whose) {
  noise(Both);
  for (Side S : Shown.sides()) {
    if (Shown.compares() && !analysis::Diff::ran(Both[S]))
      continue;
    auto Known = [&](Column C) {
      return figureOf(Shown.profile(S), Both[S], C, Whose).known();
    };
    Out.attributeObject(fieldFor(S), [&] {
      values("self", [&](MetricId M) { return Known({M}); });
      values("total", [&](MetricId M) { return Known({M, Extent::Total}); });
      values("each", [&](MetricId M) {
        return Known({M, Extent::Mean}) ? json::Value(Both[S].mean(M))
                                        : nullptr;
      });
    });
  }
}

void Reply::place(StringRef Name, Side S, profile::Position Where) {
  Index File = Of.Functions.fileOf(S, Where.File);
  if (File == None)
    return;
  Out.attributeObject(Name, [&] {
    Out.attribute("file", spell(Of.Functions.keyOfFile(File)));
    text("name", report::describePosition(Shown.profile(), {File}));
    Out.attribute("line", Where.Line);
  });
}

void Reply::describe(Index Id) {
  Side S = Of.Functions.sideOf(Id);
  const Profile &P = Of.whole().profile(S);
  const profile::Function &F = P.Functions[Id];
  text("place", report::describePosition(P, F.Start));
  text("module", F.Module == None ? StringRef() : P.Modules[F.Module].Name);
  flag("recursive", Of.whole().Slices[S]->flat().Rows[Id].IsRecursive);
  flag("unprobed", !F.IsInstrumented);
}

Column columnFor(StringRef Sort, MetricId Of) {
  return Sort == "calls"  ? Column{metric::Calls}
         : Sort == "self" ? Column{Of}
         : Sort == "each" ? Column{Of, Extent::Mean}
                          : Column{Of, Extent::Total};
}

StringRef fieldFor(Side S) { return S == Side::New ? "costs" : "base"; }

Answer answer(Subject &Of, StringRef Topic, const Query &Q,
              bool DescribesFunctions) {
  Expected<Answer> Result = tryAnswer(Of, Topic, Q, DescribesFunctions);
  return Result ? std::move(*Result)
                : Answer{errorJson(toString(Result.takeError()))};
}

std::string errorJson(StringRef Message) {
  std::string Text;
  raw_string_ostream(Text) << json::Value(
      json::Object{{"error", report::jsonText(Message)}});
  return Text;
}

} // namespace footfall::viewer
