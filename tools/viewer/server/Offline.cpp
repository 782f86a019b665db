// Asks the questions that the page would, and packs the answers into it.
// web/offline.ts looks them up by the same names. Each kind has a budget, which
// goes to what costs most, so the file stays a few megabytes for any profile.

#include "viewer/server/Offline.h"
#include "names/ShortNames.h"
#include "report/json/JsonObject.h"
#include "viewer/answers/Reply.h"
#include "viewer/server/Page.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"

#include <queue>
#include <zlib.h>

using namespace llvm;

namespace footfall::viewer {
namespace {

constexpr size_t MostTopRows = 3000, MostChildren = 200,
                 MostRowsInTree = 15'000;
constexpr size_t FlameColumns = 8000, FunctionsForLevels = 30'000'000;
constexpr size_t LeastFiles = 20, MostFiles = 200,
                 ContextsForSources = 20'000'000;
constexpr size_t MostSourceBytes = 12 << 20;
/// More would take over a few seconds to time.
constexpr uint64_t MostTimedEvents = 10 * analysis::FewEvents;

/// It parses only what this program has just written.
json::Object parse(StringRef Answer) {
  return std::move(*cantFail(json::parse(Answer)).getAsObject());
}

class Recorder {
public:
  Recorder(Subject &Of, const Selection &Selected, Scene &Shown,
           raw_ostream &Stream)
      : Of(Of), Selected(Selected), Shown(Shown), Out(Stream) {}

  void run(OfflinePage &Facts) {
    Out.object([&] {
      Out.attributeObject("answers", [&] {
        record("summary ", "summary", {});
        Query Usual{{{"recorded", "yes"}}};
        std::vector<MetricId> Offered =
            Reply(Of, Selected, Shown, Usual, Out).offered();
        for (auto [M, Kind] : enumerate(Shown.profile().Metrics))
          if (is_contained(Offered, M))
            recordFigure(Kind.Name, Facts);
          else if (!Kind.IsPresent) // It says why there is no such figure.
            record("summary " + Kind.Name, "summary",
                   {{{"figure", Kind.Name}}});
        Answer Advice = record("advice", "advice", {});
        WithPages.insert(Advice.Mentioned.begin(), Advice.Mentioned.end());
        recordTable("flat");
        recordFunctions();
        recordAssembly();
        for (const char *Kind :
             {"down", "up", "class", "file", "module", "thread"})
          recordTable(Kind);
        recordSources(Facts);
      });
      Out.attributeObject("functions", [&] { describeFunctions(); });
    });
  }

private:
  const std::string &nameOf(MetricId M) const {
    return Shown.profile().Metrics[M].Name;
  }

  Answer ask(StringRef Topic, Query Q) {
    Q.Words.emplace("recorded", "yes");
    return answer(Of, Topic, Q, /*DescribesFunctions=*/false);
  }

  void keep(const Twine &Name, const Answer &Given) {
    Out.attributeBegin(Name.str());
    Out.rawValue(Given.Json);
    Out.attributeEnd();
    Mentioned.insert(Given.Mentioned.begin(), Given.Mentioned.end());
  }

  Answer record(const Twine &Name, StringRef Topic, const Query &Q) {
    Answer Given = ask(Topic, Q);
    keep(Name, Given);
    return Given;
  }

  void recordFigure(const std::string &Name, OfflinePage &Facts) {
    for (StringRef Topic : {"summary", "hotpath", "files", "graph"}) {
      Answer Given = record(Topic + " " + Name, Topic, {{{"figure", Name}}});
      WithPages.insert(Given.Mentioned.begin(), Given.Mentioned.end());
      if (Topic == "graph" && Name == nameOf(Shown.metrics().front()))
        Facts.NoGraph = parse(Given.Json).getString("error").value_or("");
    }
    for (const char *Kind : {"down", "up"})
      record("flame " + Twine(Kind) + " " + Name, "flame",
             {{{"figure", Name},
               {"kind", Kind},
               {"columns", utostr(FlameColumns)}}});
  }

  /// The greatest share that a row has of any figure.
  double weigh(const json::Object &Row, StringRef Column) {
    const analysis::Flat &Sum = Shown.Slices.New->flat();
    double Best = 0;
    for (Side S : Shown.sides())
      if (const json::Object *Costs = Row.getObject(fieldFor(S)))
        for (auto [M, Value] : enumerate(*Costs->getArray(Column)))
          Best = std::max(Best,
                          Value.getAsNumber().value_or(0) / (1 + Sum.Total[M]));
    return Best;
  }

  void recordTable(const std::string &Kind) {
    std::priority_queue<std::pair<double, std::string>> Waiting;
    Waiting.emplace(0, "");
    // Following a path takes a pass over the top level, which can have every
    // function.
    size_t NumLevels = 1 + FunctionsForLevels / (1 + Of.Functions.size());
    for (size_t NumRows = 0;
         !Waiting.empty() && NumRows < MostRowsInTree && NumLevels--;) {
      std::string Path = Waiting.top().second;
      Waiting.pop();
      Answer Given = record(
          "rows " + Twine(Kind) + " " + Path, "rows",
          {{{"kind", Kind},
            {"path", Path},
            {"limit", utostr(Path.empty() ? MostTopRows : MostChildren)}}});
      if (Kind == "flat")
        WithPages.insert(Given.Mentioned.begin(), Given.Mentioned.end());
      json::Object Whole = parse(Given.Json);
      const json::Array *Levels = Whole.getArray("levels");
      if (!Levels)
        return;
      for (const json::Value &Each :
           *Levels->front().getAsObject()->getArray("rows")) {
        const json::Object &Row = *Each.getAsObject();
        ++NumRows;
        if (Row.get("expands"))
          Waiting.emplace(weigh(Row, Kind == "up" ? "self" : "total"),
                          (Path.empty() ? "" : Path + ".") +
                              Row.getString("key")->str());
      }
    }
  }

  void recordFunctions() {
    const Profile &P = Shown.profile();
    bool IsTimed =
        P.hasTimeline() && analysis::countStoredEvents(P) <= MostTimedEvents;
    while (IsTimed && !Of.durations(Shown).wait(std::chrono::seconds(1)))
      ;
    // With all the arcs at hand, each page takes a tenth of the time.
    for (Side S : Shown.sides())
      std::ignore = Shown.Slices[S]->arcs(analysis::Detail::BySite);
    for (Index Id : WithPages) {
      std::string Name = spell(Of.Functions.keyOf(Id));
      record("function " + Name, "function", {{{"fn", Name}}});
      if (IsTimed)
        record("durations " + Name, "durations", {{{"fn", Name}}});
    }
  }

  /// Each takes a reading of its binary.
  void recordAssembly() {
    constexpr size_t MostListings = 8, MostBytes = size_t{1} << 20;
    const Profile &P = Shown.profile();
    const analysis::Flat &Figures = Shown.Slices.New->flat();
    std::vector<Index> Hottest = Figures.sorted(P, {metric::Running});
    size_t NumBytes = 0;
    for (Index Id : ArrayRef(Hottest).take_front(MostListings)) {
      if (!P.AddressPeriodNs || !Figures.Rows[Id].Self[metric::Running])
        return;
      std::string Name = spell(Of.Functions.keyOf(Id));
      Answer Given = ask("assembly", {{{"fn", Name}}});
      if (NumBytes + Given.Json.size() > MostBytes)
        continue;
      NumBytes += Given.Json.size();
      keep("assembly " + Name, Given);
    }
  }

  void recordSources(OfflinePage &Facts) {
    json::Object List = parse(ask("files", {}).Json);
    const json::Array *Files = List.getArray("files");
    // Each file's lines take a pass over the whole profile.
    size_t NumFiles =
        std::clamp(ContextsForSources / (1 + Shown.profile().Contexts.size()),
                   LeastFiles, MostFiles);
    size_t NumBytes = 0;
    for (size_t I = 0; Files && I != std::min(Files->size(), NumFiles); ++I) {
      std::string Name = (*Files)[I].getAsObject()->getString("file")->str();
      Answer Given = ask("source", {{{"file", Name}}});
      if (NumBytes + Given.Json.size() > MostSourceBytes)
        continue;
      NumBytes += Given.Json.size();
      keep("source " + Name, Given);
      ++(parse(Given.Json).get("text") ? Facts.NumSources : Facts.NumMissing);
    }
  }

  void describeFunctions() {
    if (Mentioned.empty())
      return;
    Query Nothing;
    Reply R(Of, Selected, Shown, Nothing, Out);
    for (Index Id : Mentioned)
      Out.attributeObject(spell(Of.Functions.keyOf(Id)), [&] {
        Out.attributeArray("labels", [&] {
          for (uint32_t Style = 0; Style != Roster::NumStyles; ++Style)
            Out.value(report::jsonText(Of.Functions.labels(Style)[Id]));
        });
        R.text("name", Shown.profile().Functions[Id].Name);
        R.text("symbol", Shown.profile().Functions[Id].Symbol);
        R.text("plain", analysis::plainName(analysis::tidyName(
                            Shown.profile().Functions[Id].Name)));
        R.describe(Id);
      });
  }

  Subject &Of;
  const Selection &Selected;
  Scene &Shown;
  json::OStream Out;
  SetVector<Index> Mentioned, WithPages;
};

std::string deflate(StringRef Text) {
  uLongf Size = compressBound(Text.size());
  std::string Packed(Size, '\0');
  if (compress(reinterpret_cast<Bytef *>(Packed.data()), &Size,
               Text.bytes_begin(), Text.size()) != Z_OK)
    throw std::bad_alloc();
  Packed.resize(Size);
  return Packed;
}

} // namespace

Expected<OfflinePage> makeOfflinePage(Opening From, SourceRoots Sources) {
  // The page cannot take a filter away, and must not tell of what one left out.
  if (From.Read.Applied.isEmpty())
    if (Error E = From.Read.filter(From.Given))
      return E;
  Subject Of(std::move(From), std::move(Sources));
  if (Of.whole().metrics().empty())
    return createStringError("the two profiles have no figure in common");
  Selection Selected = cantFail(Of.selectionFor({}));
  OfflinePage Result;
  std::string Json;
  raw_string_ostream Stream(Json);
  Recorder(Of, Selected, Of.whole(), Stream).run(Result);
  Result.Html = makePage(encodeBase64(deflate(Json)));
  return Result;
}

} // namespace footfall::viewer
