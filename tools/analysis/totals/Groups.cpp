// As for a function, a group's total takes only its outermost contexts. A call
// from one member to another is counted as a call.

#include "analysis/totals/Groups.h"
#include "analysis/totals/Recursion.h"
#include "names/ShortNames.h"
#include "profile/Parallel.h"

#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

constexpr StringLiteral Prefixes[] = {"class:", "file:", "module:"};

/// What tells a group from the others, and its name.
std::pair<StringRef, StringRef>
identify(const Profile &P, const profile::Function &F, GroupBy Kind) {
  if (Kind == GroupBy::File && F.Start.File != None)
    return {P.Files[F.Start.File].Path, P.Files[F.Start.File].Name};
  if (Kind == GroupBy::Module && F.Module != None)
    return {P.Modules[F.Module].Path, P.Modules[F.Module].Name};
  StringRef Scope = Kind == GroupBy::Class ? scopeOf(F.Name) : "";
  return {Scope, Scope};
}

} // namespace

std::string groupSelectorOf(const Profile &P, Index Member, GroupBy Kind) {
  return (Prefixes[static_cast<size_t>(Kind)] +
          identify(P, P.Functions[Member], Kind).first)
      .str();
}

std::optional<std::vector<Index>> findMembers(const Profile &P,
                                              StringRef Query) {
  const StringLiteral *Prefix = find_if(
      Prefixes, [&](StringRef Each) { return Query.consume_front(Each); });
  // "file::open" is a function.
  if (Prefix == std::end(Prefixes) || Query.starts_with(":"))
    return std::nullopt;
  std::vector<Index> Members;
  for (auto [I, F] : enumerate(P.Functions))
    if (auto [Key, Name] =
            identify(P, F, static_cast<GroupBy>(Prefix - Prefixes));
        Key == Query || Name == Query)
      Members.push_back(I);
  return Members;
}

std::vector<Group> buildGroups(const Profile &P, const Flat &Functions,
                               GroupBy Kind, Column By) {
  std::vector<Group> Groups;
  std::vector<Index> GroupOf(P.Functions.size(), None);
  StringMap<Index> Known;
  std::vector<std::pair<StringRef, StringRef>> Identities(P.Functions.size());
  profile::forEachIndex(Identities.size(), profile::ManyNames, [&](size_t F) {
    if (Functions.Rows[F].Ran)
      Identities[F] = identify(P, P.Functions[F], Kind);
  });
  for (Index F : Functions.sorted(P, By)) {
    auto [Key, Name] = Identities[F];
    GroupOf[F] = Known.try_emplace(Key, Groups.size()).first->second;
    if (GroupOf[F] == Groups.size())
      Groups.push_back({{}, Name.str()});
    Group &G = Groups[GroupOf[F]];
    G.Members.push_back(F);
    G.Self += Functions.Rows[F].Self;
  }

  Outermost Outer(Groups.size());
  for (auto [I, C] : enumerate(P.Contexts))
    if (Index G = C.Function == None ? None : GroupOf[C.Function];
        G != None && Outer.visit(G, I, C))
      Groups[G].Total += P.total(I);
  sortByRank(Groups, [&](const Group &G) {
    return std::pair(rankOf(G, By), NameOrder{G.Name});
  });
  return Groups;
}

} // namespace footfall::analysis
