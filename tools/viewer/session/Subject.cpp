// Each filter works on what the one before it left. So a second focus narrows
// the first, and both adding a filter and undoing it find most of their work
// done.

#include "viewer/session/Subject.h"
#include "analysis/filter/Filter.h"
#include "analysis/totals/Lookup.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using footfall::analysis::Figure;

namespace footfall::viewer {
namespace {

constexpr size_t MostScenes = 4, ManyContexts = 200'000;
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

/// Fresh pages from the kernel would be most of a filter's cost. This gets as
/// many as one on \p P needs, and frees them for it; the server keeps what is
/// freed.
void warmMemoryFor(const Profile &P) {
  constexpr size_t PageSize = 4096;
  auto SizeOf = [](const auto &Items) {
    return Items.size() * sizeof(Items[0]);
  };
  std::vector<std::unique_ptr<char[]>> Blocks;
  // The last is for the functions, and for what the views work out.
  for (size_t Size : {SizeOf(P.Contexts), SizeOf(P.Flows), SizeOf(P.Calls),
                      SizeOf(P.Contexts)}) {
    volatile char *Block =
        Blocks.emplace_back(std::make_unique_for_overwrite<char[]>(Size)).get();
    for (size_t At = 0; At < Size; At += PageSize)
      Block[At] = 0;
  }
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

void Subject::makeRoom() {
  StringRef Newest = Recent.front().first;
  size_t NumKept = 0;
  Recent.remove_if([&](auto &Entry) {
    // Undo leads back along the newest one's steps, and nowhere else.
    bool IsWorthKeeping =
        Newest.starts_with(Entry.first) ||
        Entry.second->profile().Contexts.size() < ManyContexts;
    if (IsWorthKeeping && NumKept++ < MostScenes)
      return false;
    // Even freeing it takes a while.
    Anticipator.give({[Dropped = std::move(Entry.second)] {}});
    return true;
  });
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
    makeRoom();
  }
  return LastShown = Current;
}

DurationsJob &Subject::durations() {
  if (!Durations)
    Durations.emplace(Whole->profile());
  return *Durations;
}

void Subject::anticipate() {
  if (std::exchange(LastShown->IsAnticipated, true))
    return;
  std::vector<Worker::Job> Jobs;
  auto ForScene = [&](auto Job) {
    Jobs.emplace_back([Job, Of = std::weak_ptr(LastShown)] {
      if (std::shared_ptr<Scene> Kept = Of.lock())
        Job(*Kept);
    });
  };
  auto Prepare = [&](auto Job) {
    for (Side S : LastShown->sides())
      ForScene([Job, S](Scene &Of) { Job(*Of.Slices[S]); });
  };
  auto Label = [&](uint32_t Style) {
    Jobs.emplace_back([this, Style] { std::ignore = Functions.labels(Style); });
  };
  std::vector<Figure> Figures = LastShown->figures();
  if (Figures.empty())
    return;

  // First what the overview needs beside its labels, which it makes itself.
  Prepare([](Slice &S) { S.flat(); });
  Prepare([](Slice &S) { S.callees(); });
  if (LastShown == Whole)
    Label(2);
  Prepare([F = Figures.front()](Slice &S) { S.trimmedGraph(F); });
  Prepare([](Slice &S) { S.callers(); });
  Prepare([](Slice &S) { std::ignore = S.groups(analysis::GroupBy::Class); });
  if (LastShown->Slices.Old)
    ForScene([](Scene &Of) { Of.changes(); });
  Prepare([](Slice &S) { warmMemoryFor(S.P); });
  if (LastShown == Whole)
    Label(1);
  Anticipator.give(std::move(Jobs));
}

} // namespace footfall::viewer
