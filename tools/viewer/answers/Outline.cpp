// Each side lists its own children, and those with the same key become one.

#include "viewer/answers/Outline.h"
#include "names/ShortNames.h"
#include "report/format/Units.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using footfall::analysis::GroupBy;

namespace footfall::viewer {
namespace {

/// The top of a list, which is no node of anything.
constexpr Index WholeList = None - 1;

Side sideOf(const Entry &E) { return E.At.New == None ? Side::Old : Side::New; }

} // namespace

Expected<RowKind> parseRowKind(StringRef Name) {
  constexpr StringLiteral Names[] = {"flat", "down",   "up",    "class",
                                     "file", "module", "thread"};
  const StringLiteral *Found = find(Names, Name);
  if (Found == std::end(Names))
    return createStringError("There is no table of the kind '" + Name + "'.");
  return static_cast<RowKind>(Found - Names);
}

Outline::Outline(Reply &R, RowKind Kind) : R(R), Kind(Kind) {
  for (Side S : R.Shown.sides()) {
    Slice &From = *R.Shown.Slices[S];
    if (Kind == RowKind::Down)
      Of[S].Down = &From.callees();
    else if (Kind == RowKind::Up)
      Of[S].Up = &From.callers();
    else if (Kind == RowKind::Thread)
      Of[S].Threads = From.threads();
    else
      Of[S].Flat = &From.flat();
    if (Of[S].Flat && Kind != RowKind::Flat)
      Of[S].Groups = From.groups(Kind == RowKind::Class  ? GroupBy::Class
                                 : Kind == RowKind::File ? GroupBy::File
                                                         : GroupBy::Module);
  }
}

Entry Outline::top() const {
  Entry Top;
  for (Side S : R.Shown.sides())
    Top.At[S] = isTree() ? 0 : WholeList;
  return Top;
}

bool Outline::isTop(const Entry &E) const { return E.At == top().At; }

const analysis::Group &Outline::groupOf(Side S, const Entry &E) const {
  return Of[S].Groups[E.At[S]];
}

void Outline::addChildren(Side S, const Entry &Parent,
                          std::vector<Entry> &Out) {
  auto Add = [&](Index Function, Index At) {
    Out.push_back({R.Of.Functions.idOf(S, Function)});
    Out.back().At[S] = At;
  };
  auto AddNodes = [&](auto &Tree) {
    Tree.expand(Parent.At[S]);
    for (Index Child : Tree[Parent.At[S]].Children)
      Add(Tree[Child].Function, Child);
  };
  const Parts &Own = Of[S];
  if (Own.Down) {
    AddNodes(*Own.Down);
  } else if (Own.Up) {
    AddNodes(*Own.Up);
  } else if (!isTop(Parent)) {
    if (expands(S, Parent))
      for (Index F : groupOf(S, Parent).Members)
        Add(F, F);
  } else if (Kind == RowKind::Flat) {
    for (auto [F, Row] : enumerate(Own.Flat->Rows))
      if (Row.Ran && R.Shown.profile(S).Functions[F].IsListed)
        Add(F, F);
  } else {
    for (Index I = 0; I != Own.Groups.size() + Own.Threads.size(); ++I)
      Add(None, I);
  }
}

std::vector<Entry> Outline::children(const Entry &Parent) {
  Sides<std::vector<Entry>> Found;
  for (Side S : R.Shown.sides())
    if (Parent.At[S] != None)
      addChildren(S, Parent, Found[S]);
  if (!R.Shown.Slices.Old)
    return std::move(Found.New);

  // Threads of one name share a key, and the first stands for them all.
  std::vector<Entry> Joined;
  DenseMap<Key, size_t> Known;
  for (Side S : R.Shown.sides())
    for (const Entry &E : Found[S]) {
      auto [It, IsNew] = Known.try_emplace(keyOf(E), Joined.size());
      if (IsNew)
        Joined.push_back(E);
      else if (Joined[It->second].At[S] == None)
        Joined[It->second].At[S] = E.At[S];
    }
  return Joined;
}

std::vector<Entry> Outline::follow(StringRef Path) {
  std::vector<Entry> Steps{top()};
  for (StringRef Step : split(Path, '.')) {
    std::optional<Key> Wanted = parseKey(Step);
    if (!Wanted)
      break;
    std::vector<Entry> Level = children(Steps.back());
    auto Found =
        find_if(Level, [&](const Entry &E) { return keyOf(E) == *Wanted; });
    if (Found == Level.end())
      break;
    Steps.push_back(*Found);
  }
  return Steps;
}

Tallies Outline::talliesOf(const Entry &E) const {
  Tallies Both;
  for (Side S : analysis::BothSides) {
    const Parts &Own = Of[S];
    Index At = E.At[S];
    if (At == None)
      continue;
    if (Own.Down)
      Both[S] = Tally{(*Own.Down)[At], Own.Down->callsWithin(At)};
    else if (Own.Up)
      Both[S] = Tally{(*Own.Up)[At]};
    else if (E.Id != None)
      Both[S] = Tally{Own.Flat->Rows[At]};
    else if (Own.Flat)
      Both[S] = Tally{groupOf(S, E)};
    else if (!R.Shown.Slices.Old)
      Both[S] = Tally{Own.Threads[At]};
    else
      for (const analysis::ThreadRow &T : Own.Threads)
        if (T.Name == Own.Threads[At].Name)
          add(Both[S], T.Calls, T.Total);
  }
  return Both;
}

Key Outline::keyOf(const Entry &E) const {
  if (E.Id != None)
    return R.Of.Functions.keyOf(E.Id);
  Side S = sideOf(E);
  if (Kind == RowKind::Thread)
    return R.Of.keyOf(Of[S].Threads[E.At[S]]);
  const analysis::Group &G = groupOf(S, E);
  Index File = R.Of.Functions.fileOf(
      S, R.Shown.profile(S).Functions[G.Members.front()].Start.File);
  return Kind == RowKind::File && File != None ? R.Of.Functions.keyOfFile(File)
                                               : keyFor(G.Name);
}

std::string Outline::nameOf(const Entry &E) const {
  Side S = sideOf(E);
  const std::string &Name = Kind == RowKind::Thread
                                ? Of[S].Threads[E.At[S]].Name
                                : groupOf(S, E).Name;
  if (Name.empty())
    return Kind == RowKind::Class ? "[no scope]" : "[unnamed]";
  return Kind == RowKind::Class && R.abbreviatesTemplates()
             ? analysis::abbreviateTemplates(analysis::tidyName(Name))
             : Name;
}

std::string Outline::detailOf(const Entry &E) const {
  Side S = sideOf(E);
  if (Kind != RowKind::Thread)
    return report::formatCount(groupOf(S, E).Members.size(), "function");
  const analysis::ThreadRow &T = Of[S].Threads[E.At[S]];
  if (R.Shown.Slices.Old || !T.Tid)
    return "";
  return (T.NumThreads > 1 ? report::formatCount(T.NumThreads, "thread")
                           : "thread " + utostr(T.Tid)) +
         " of process " + utostr(T.Pid);
}

bool Outline::expands(Side S, const Entry &E) const {
  if (E.At[S] == None)
    return false;
  if (Of[S].Down)
    return Of[S].Down->hasCallees(E.At[S]);
  if (Of[S].Up)
    return Of[S].Up->hasCallers(E.At[S]);
  return E.Id == None && Kind != RowKind::Thread;
}

void Outline::write(const Entry &E) const {
  R.Out.attribute("key", E.Id == None ? spell(keyOf(E)) : R.mention(E.Id));
  if (E.Id == None) {
    R.text("name", nameOf(E));
    R.text("detail", detailOf(E));
  }
  R.flag("expands", expands(Side::New, E) || expands(Side::Old, E));
  Side S = sideOf(E);
  R.flag("recursive", Of[S].Down && (*Of[S].Down)[E.At[S]].IsRecursive);
  R.costs(talliesOf(E), E.Id);
}

} // namespace footfall::viewer
