// As in the JSON report, a figure that was not measured is null.

#include "viewer/answers/Reply.h"
#include "report/format/Summary.h"
#include "report/json/JsonObject.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::viewer {
namespace {

constexpr std::pair<StringLiteral, Error (*)(Reply &)> Topics[] = {
    {"summary", answerSummary},   {"rows", answerRows},
    {"hotpath", answerHotPath},   {"flame", answerFlame},
    {"function", answerFunction}, {"durations", answerDurations},
    {"graph", answerGraph},       {"files", answerFiles},
    {"source", answerSource},     {"timeline", answerTimeline}};

Figure chooseFigure(const Scene &Shown, StringRef Name) {
  std::vector<Figure> Known = Shown.figures();
  std::optional<Figure> Wanted = analysis::parseFigure(Name);
  return Wanted && is_contained(Known, *Wanted) ? *Wanted : Known.front();
}

Expected<Answer> tryAnswer(Subject &Of, StringRef Topic, const Query &Q,
                           bool DescribesFunctions) {
  const auto *Entry =
      find_if(Topics, [&](const auto &Each) { return Each.first == Topic; });
  if (Entry == std::end(Topics))
    return createStringError("The server knows nothing of '" + Topic + "'.");
  Expected<std::shared_ptr<Scene>> Shown = Of.sceneFor(Q);
  if (!Shown)
    return Shown.takeError();
  if ((*Shown)->figures().empty())
    return createStringError("The two profiles have no figure in common.");

  Answer Result;
  raw_string_ostream Stream(Result.Json);
  json::OStream Out(Stream);
  Reply R(Of, **Shown, Q, Out);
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

void add(std::optional<Tally> &Sum, uint64_t Calls,
         const profile::Cost &Total) {
  if (!Sum)
    Sum.emplace();
  Sum->CallsWithin = Sum->Calls += Calls;
  Sum->Total += Total;
}

Reply::Reply(Subject &Of, Scene &Shown, const Query &Q, json::OStream &Out)
    : Of(Of), Shown(Shown), Q(Q), Out(Out),
      By(chooseFigure(Shown, Q.text("figure"))) {}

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
  Tallies Both;
  for (Side S : Shown.sides())
    if (Index F = Of.Functions.indexOf(S, Id);
        F != None && Shown.Slices[S]->flat().Rows[F].Ran)
      Both[S] = Tally{Shown.Slices[S]->flat().Rows[F]};
  return Both;
}

uint64_t Reply::errorOf(const Tallies &Both, Figure F, bool IsTotal) const {
  if (!Shown.Slices.Old || !(isTime(F) || F == Figure::Samples))
    return 0;
  // Each sample stands for its share of the time. The diff knows the least that
  // a figure's variance can be, and how many deviations make an error.
  analysis::Tallies Amounts;
  for (Side S : analysis::BothSides) {
    if (!Both[S] || !Shown.profile(S).HasSamples)
      continue;
    const profile::Cost &C = IsTotal ? Both[S]->Total : Both[S]->Self;
    double Step = !isTime(F)  ? 1
                  : C.Samples ? static_cast<double>(C.timeNs()) / C.Samples
                              : 0;
    Amounts[S].Self.Variance = Step * valueOf(F, C, 0);
  }
  return Of.whole().changes().self(Amounts).Error;
}

void Reply::noise(const Tallies &Both) {
  if (!errorOf(Both, Figure::Time, /*IsTotal=*/true) &&
      !errorOf(Both, Figure::Samples, /*IsTotal=*/true))
    return;
  Out.attributeObject("noise", [&] {
    for (bool IsTotal : {false, true})
      Out.attributeArray(IsTotal ? "total" : "self", [&] {
        for (Figure F : analysis::AllFigures)
          Out.value(errorOf(Both, F, IsTotal));
      });
  });
}

void Reply::text(StringRef Name, StringRef Value) {
  Out.attribute(Name, report::jsonText(Value));
}

void Reply::flag(StringRef Name, bool Value) {
  if (Value)
    Out.attribute(Name, true);
}

void Reply::write(Side S, const Tally &Own,
                  function_ref<bool(Figure, uint64_t, bool)> IsKnown) {
  Out.attributeObject(fieldFor(S), [&] {
    for (bool IsTotal : {false, true})
      Out.attributeArray(IsTotal ? "total" : "self", [&] {
        for (Figure F : analysis::AllFigures) {
          uint64_t Value = IsTotal ? Own.total(F) : Own.self(F);
          Out.value(hasFigure(Shown.profile(S), F) && IsKnown(F, Value, IsTotal)
                        ? json::Value(Value)
                        : nullptr);
        }
      });
  });
}

void Reply::costs(const Tallies &Both, Index Id) {
  noise(Both);
  for (Side S : Shown.sides())
    if (Both[S])
      write(S, *Both[S], [&](Figure F, uint64_t Value, bool IsTotal) {
        if (Id == None)
          return true;
        const Profile &P = Shown.profile(S);
        const profile::Function &Own = P.Functions[Of.Functions.indexOf(S, Id)];
        return F == Figure::Calls
                   ? Own.HasCalls || Value
                   : (!IsTotal || P.HasTotals) &&
                         (F != Figure::Cycles || Own.HasCycles || Value);
      });
}

void Reply::arcCosts(const Tallies &Both) {
  noise(Both);
  for (Side S : Shown.sides())
    if (Both[S])
      write(S, *Both[S], [&](Figure F, uint64_t, bool) {
        const Profile &P = Shown.profile(S);
        return F == Figure::Calls ? P.HasArcCounts : P.HasTotals;
      });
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
  Index Own = Of.Functions.indexOf(S, Id);
  const Profile &P = Shown.profile(S);
  const profile::Function &F = P.Functions[Own];
  text("place", report::describePosition(P, F.Start));
  text("module", F.Module == None ? StringRef() : P.Modules[F.Module].Name);
  flag("recursive", Of.whole().Slices[S]->flat().Rows[Own].IsRecursive);
  flag("unprobed", !F.IsInstrumented);
}

StringRef fieldFor(Side S) { return S == Side::New ? "costs" : "base"; }

bool matchesText(StringRef Label, StringRef Lower) {
  return Lower.empty() || std::search(Label.begin(), Label.end(), Lower.begin(),
                                      Lower.end(), [](char A, char B) {
                                        return toLower(A) == B;
                                      }) != Label.end();
}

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
