// Functions and tree nodes are the same on both sides. Groups and threads are
// listed by each, and those with the same key become one row.

#include "viewer/answers/Outline.h"
#include "names/ShortNames.h"
#include "report/format/Units.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using footfall::analysis::GroupBy;

namespace footfall::viewer {

static GroupBy groupingOf(RowKind Kind) {
  return Kind == RowKind::Class  ? GroupBy::Class
         : Kind == RowKind::File ? GroupBy::File
                                 : GroupBy::Module;
}

Expected<RowKind> parseRowKind(StringRef Name) {
  constexpr StringLiteral Names[] = {"flat", "down",   "up",    "class",
                                     "file", "module", "thread"};
  const StringLiteral *Found = find(Names, Name);
  if (Found == std::end(Names))
    return createStringError("There is no table of the kind '" + Name + "'.");
  return static_cast<RowKind>(Found - Names);
}

Outline::Outline(Reply &R, RowKind Kind) : R(R), Kind(Kind) {
  if (Kind == RowKind::Down || Kind == RowKind::Up)
    Tree = &R.Shown.tree(Kind == RowKind::Up);
  for (Side S : R.Shown.sides())
    if (Kind == RowKind::Thread)
      Threads[S] = R.Shown.Slices[S]->threads();
    else if (!Tree && Kind != RowKind::Flat)
      Groups[S] = R.Shown.Slices[S]->groups(groupingOf(Kind));
}

bool Outline::isListed(Index F) const {
  return any_of(R.Shown.sides(), [&](Side S) {
    const analysis::FlatRow &Row = R.Shown.Slices[S]->flat().Rows[F];
    return R.Shown.profile(S).Functions[F].IsListed &&
           (R.Shown.compares() ? analysis::Diff::ran(Row) : Row.Ran);
  });
}

std::vector<Entry> Outline::listHeadings() const {
  // In a comparison, threads of one name share a key, and the first stands for
  // them all.
  std::vector<Entry> Joined;
  DenseMap<Key, size_t> Known;
  for (Side S : R.Shown.sides())
    for (Index I = 0; I != Groups[S].size() + Threads[S].size(); ++I) {
      Entry New;
      New.At[S] = I;
      auto [It, IsNew] = Known.try_emplace(keyOf(New), Joined.size());
      if (IsNew || !R.Shown.compares())
        Joined.push_back(New);
      else if (Joined[It->second].At[S] == None)
        Joined[It->second].At[S] = I;
    }
  return Joined;
}

std::vector<Entry> Outline::children(const Entry &Parent) {
  std::vector<Entry> Found;
  if (Tree) {
    for (Index Child : Tree->children(Parent.Node))
      if (Tree->leadsToListed(Child))
        Found.push_back(entryOf(Child));
  } else if (Parent.Function != None) {
    return {};
  } else if (Kind == RowKind::Flat) {
    for (Index F = 0; F != R.Of.Functions.size(); ++F)
      if (isListed(F))
        Found.push_back({F});
  } else if (Parent.At == top().At) {
    return listHeadings();
  } else if (Kind != RowKind::Thread) {
    SetVector<Index> Members;
    for (Side S : R.Shown.sides())
      if (Parent.At[S] != None)
        Members.insert(Groups[S][Parent.At[S]].Members.begin(),
                       Groups[S][Parent.At[S]].Members.end());
    for (Index F : Members)
      Found.push_back({F});
  }
  return Found;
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
  if (Tree)
    return Tree->talliesOf(E.Node);
  if (E.Function != None)
    return R.talliesOf(E.Function);
  Tallies Both;
  for (Side S : R.Shown.sides()) {
    if (E.At[S] == None)
      continue;
    if (Kind != RowKind::Thread)
      Both[S] = Groups[S][E.At[S]];
    else if (!R.Shown.compares())
      Both[S] = Threads[S][E.At[S]];
    else
      for (const analysis::ThreadRow &T : Threads[S])
        if (T.Name == threadOf(E).Name)
          Both[S] += T;
  }
  return Both;
}

Key Outline::keyOf(const Entry &E) const {
  if (E.Function != None) {
    Key Own = R.Of.Functions.keyOf(E.Function);
    return isCoarse(E) ? keyFor("coarse " + Twine(Own)) : Own;
  }
  if (Kind == RowKind::Thread)
    return viewer::keyOf(threadOf(E), R.Of.whole().compares());
  const analysis::Group &G = groupOf(E);
  Index File = R.Of.Functions.fileOf(
      sideOf(E),
      R.Shown.profile(sideOf(E)).Functions[G.Members.front()].Start.File);
  return Kind == RowKind::File && File != None ? R.Of.Functions.keyOfFile(File)
                                               : keyFor(G.Name);
}

std::string Outline::nameOf(const Entry &E) const {
  const std::string &Name =
      Kind == RowKind::Thread ? threadOf(E).Name : groupOf(E).Name;
  if (Name.empty())
    return Kind == RowKind::Class ? "[no scope]" : "[unnamed]";
  return Kind == RowKind::Class && R.abbreviatesTemplates()
             ? analysis::abbreviateTemplates(analysis::tidyName(Name))
             : Name;
}

std::string Outline::detailOf(const Entry &E) const {
  if (Kind != RowKind::Thread)
    return report::formatCount(groupOf(E).Members.size(), "function");
  const analysis::ThreadRow &T = threadOf(E);
  if (R.Shown.compares() || !T.Tid)
    return "";
  return (T.NumThreads > 1 ? report::formatCount(T.NumThreads, "thread")
                           : "thread " + utostr(T.Tid)) +
         " of process " + utostr(T.Pid);
}

bool Outline::matches(const Entry &E, const analysis::Search &For) const {
  if (E.Function != None)
    return For.matches(R.Shown.profile().Functions[E.Function]);
  if (Kind == RowKind::Thread)
    return For.matches(nameOf(E)) ||
           (!R.Shown.compares() && For.matches(utostr(threadOf(E).Tid)));
  return For.matches(nameOf(E)) ||
         For.matches(profile::Function{.Name = groupOf(E).Name});
}

void Outline::write(const Entry &E) const {
  R.Out.attribute("key", spell(keyOf(E)));
  if (E.Function != None) {
    R.Out.attribute("id", R.mention(E.Function));
  } else {
    R.text("name", nameOf(E));
    R.text("detail", detailOf(E));
    if (Kind == RowKind::Thread && !R.Shown.compares() && threadOf(E).Tid)
      R.Out.attribute("tid", threadOf(E).Tid);
    if (Kind != RowKind::Thread)
      R.text("selector",
             groupSelectorOf(R.Shown.profile(sideOf(E)),
                             groupOf(E).Members.front(), groupingOf(Kind)));
  }
  R.flag("expands", Tree ? Tree->hasChildren(E.Node)
                         : E.Function == None && Kind != RowKind::Thread);
  R.flag("recursive", Tree && Tree->isRecursive(E.Node));
  R.flag("coarse", isCoarse(E));
  R.costs(talliesOf(E), Tree ? Tree->ownerOf(E.Node) : Owner{E.Function});
}

} // namespace footfall::viewer
