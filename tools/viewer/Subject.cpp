// Each filter works on what the one before it left. So a second focus narrows
// the first, and both adding a filter and undoing it find most of their work
// done.

#include "viewer/Subject.h"
#include "analysis/Filter.h"
#include "analysis/Lookup.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using footfall::analysis::Figure;

namespace footfall::viewer {
namespace {

constexpr size_t MostScenes = 4;
/// They are read in about a tenth of a second.
constexpr uint64_t MostEventsInRange = 4'000'000;

std::shared_ptr<Scene> makeScene(Profile New, std::optional<Profile> Old) {
  auto Made = std::make_shared<Scene>();
  Made->Slices.New = std::make_shared<Slice>(std::move(New));
  if (Old)
    Made->Slices.Old = std::make_shared<Slice>(std::move(*Old));
  return Made;
}

Sides<const Profile *> profilesOf(const Scene &S) {
  return {S.Slices.Old ? &S.profile(Side::Old) : nullptr, &S.profile()};
}

struct Verb {
  StringLiteral Name;
  std::vector<std::string> analysis::Filters::*Patterns;
  std::vector<bool> analysis::CallMarks::*Marks;
};

constexpr Verb Verbs[] = {
    {"focus", &analysis::Filters::Focus, &analysis::CallMarks::Focused},
    {"ignore", &analysis::Filters::Ignore, &analysis::CallMarks::Ignored},
    {"hide", &analysis::Filters::Hide, &analysis::CallMarks::Hidden}};

} // namespace

ArrayRef<Side> Scene::sides() const {
  static constexpr Side NewFirst[] = {Side::New, Side::Old};
  return ArrayRef(NewFirst).take_front(Slices.Old ? 2 : 1);
}

std::vector<Figure> Scene::figures() const {
  std::vector<Figure> Common;
  for (Figure F : analysis::AllFigures)
    if (all_of(sides(), [&](Side S) { return hasFigure(profile(S), F); }))
      Common.push_back(F);
  // Beside time, they say nothing new.
  if (is_contained(Common, Figure::Time))
    erase(Common, Figure::Samples);
  return Common;
}

const analysis::Diff &Scene::changes() {
  return *Changes.get([&] {
    return std::make_unique<analysis::Diff>(profilesOf(*this),
                                            figures().front());
  });
}

Expected<analysis::TimeRange> parseRange(StringRef Text) {
  analysis::TimeRange Range;
  if (Text.split('-').first.getAsInteger(10, Range.FromNs) ||
      Text.split('-').second.getAsInteger(10, Range.ToNs) ||
      Range.FromNs >= Range.ToNs || Range.ToNs > INT64_MAX)
    return createStringError("'" + Text + "' is not a range of nanoseconds.");
  return Range;
}

Subject::Subject(Profile New, std::optional<Profile> Old, SourceRoots Sources)
    : Whole(makeScene(std::move(New), std::move(Old))),
      Functions(profilesOf(*Whole)), Sources(std::move(Sources)) {}

Key Subject::keyOf(const analysis::ThreadRow &T) const {
  return Whole->Slices.Old
             ? keyFor(T.Name)
             : keyFor(Twine(T.Pid) + " " + Twine(T.Tid) + " " + T.Name);
}

Expected<std::shared_ptr<Scene>> Subject::cutRange(const Query &Q) {
  Expected<analysis::TimeRange> Range = parseRange(Q.text("range"));
  if (!Range)
    return Range.takeError();
  if (!Whole->profile().hasTimeline())
    return createStringError(
        "This profile has no timeline to take a range of.");
  std::shared_ptr<Scene> Part = makeScene(
      profileOfRange(Whole->profile(), *Range,
                     Q.text("exact").empty() ? MostEventsInRange : UINT64_MAX),
      std::nullopt);
  Part->Slices.Old = Whole->Slices.Old;
  Part->IsOfRange = true;
  return Part;
}

Expected<std::shared_ptr<Scene>> Subject::applyFilter(Scene &From,
                                                      StringRef Filter) {
  auto [Name, Target] = Filter.split(':');
  auto Next = std::make_shared<Scene>();
  Next->Marks = From.Marks;
  Next->IsOfRange = From.IsOfRange;
  Sides<analysis::Filters> Wanted;

  if (const Verb *V = find_if(Verbs, [&](auto &V) { return V.Name == Name; });
      V != std::end(Verbs)) {
    Expected<Index> Id = Functions.find(Target);
    if (!Id)
      return Id.takeError();
    for (Side S : From.sides()) {
      Index F = Functions.indexOf(S, *Id);
      (Wanted[S].*V->Patterns)
          .push_back(F == None ? "symbol:"
                               : analysis::selectorOf(From.profile(S), F));
    }
    std::vector<bool> &Marks = Next->Marks.*V->Marks;
    if (Name == "focus")
      Marks.clear();
    Marks.resize(Functions.size());
    Marks[*Id] = true;
  } else if (Name == "thread") {
    for (Side S : Whole->sides())
      for (const analysis::ThreadRow &T : Whole->Slices[S]->threads())
        if (keyOf(T) == parseKey(Target))
          Wanted.Old = Wanted.New =
              Whole->Slices.Old || !T.Tid
                  ? analysis::Filters{{T.Name}}
                  : analysis::Filters{{utostr(T.Tid)}, {utostr(T.Pid)}};
    if (Wanted.New.isEmpty())
      return createStringError(
          "The thread in this link is not in the profile.");
  } else {
    return createStringError("'" + Filter + "' is not a filter.");
  }

  for (Side S : From.sides()) {
    Wanted[S].MayMatchNothing = true;
    Expected<Profile> Left = applyFilters(From.profile(S), Wanted[S]);
    if (!Left)
      return Left.takeError();
    Next->Slices[S] = std::make_shared<Slice>(std::move(*Left));
  }
  return Next;
}

Expected<std::shared_ptr<Scene>> Subject::sceneFor(const Query &Q) {
  // Each step is known by all the steps up to it.
  std::vector<StringRef> Steps = Q.list("filter");
  bool HasRange = !Q.text("range").empty();
  std::string Range = (Q.text("range") + " " + Q.text("exact")).str();
  if (HasRange)
    Steps.insert(Steps.begin(), Range);
  auto NameOf = [&](size_t Count) {
    return join(ArrayRef(Steps).take_front(Count), "\n");
  };

  std::shared_ptr<Scene> Current = Whole;
  size_t Done = Steps.size();
  for (; Done; --Done) {
    auto Known = find_if(Recent, [Name = NameOf(Done)](const auto &Entry) {
      return Entry.first == Name;
    });
    if (Known != Recent.end()) {
      Recent.splice(Recent.begin(), Recent, Known);
      Current = Known->second;
      break;
    }
  }
  for (; Done != Steps.size(); ++Done) {
    if (Error E = (HasRange && !Done ? cutRange(Q)
                                     : applyFilter(*Current, Steps[Done]))
                      .moveInto(Current))
      return E;
    Recent.emplace_front(NameOf(Done + 1), Current);
    if (Recent.size() > MostScenes)
      Recent.pop_back();
  }
  return Current;
}

DurationsJob &Subject::durations() {
  if (!Durations)
    Durations.emplace(Whole->profile());
  return *Durations;
}

void Subject::anticipate() {
  Anticipator = std::jthread([this](const std::stop_token &Stop) {
    auto Prepare = [&](auto Job) {
      for (Side S : Whole->sides())
        if (!Stop.stop_requested())
          std::ignore = Job(*Whole->Slices[S]);
    };
    // First what the overview needs beside its labels, which it makes itself.
    Prepare([](Slice &S) { return &S.flat(); });
    Prepare([](Slice &S) { return &S.callees(); });
    Prepare([](Slice &S) { return &S.callers(); });
    Prepare([](Slice &S) { return S.arcs(analysis::Detail::BySite); });
    Prepare([&](Slice &) { return Functions.labels(2); });
    Prepare([](Slice &S) { return S.groups(analysis::GroupBy::Class); });
    for (Figure F : Whole->figures())
      Prepare([&](Slice &S) { return &S.trimmedGraph(F); });
    Prepare([&](Slice &) { return Functions.labels(1); });
    Prepare([](Slice &S) { return S.groups(analysis::GroupBy::File); });
    Prepare([](Slice &S) { return S.groups(analysis::GroupBy::Module); });
  });
}

} // namespace footfall::viewer
