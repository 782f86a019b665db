// The linker and the loader have chosen among a name's definitions. Only one
// that they chose has a node, so a name seldom has more than one.

#include "profile/light/BodyIndex.h"

using namespace llvm;

namespace footfall::profile {

BodyIndex::BodyIndex(const Catalog &Program, ArrayRef<Unit *> Units,
                     const DenseSet<const Body *> &WithNodes) {
  DenseMap<const Body *, SmallVector<StringRef, 1>> Aliases;
  Program.forEachAlias(
      [&](const Body &B, StringRef Alias) { Aliases[&B].push_back(Alias); });
  for (Unit *U : make_filter_range(Units, [](Unit *Each) { return Each; }))
    for (auto [I, B] : enumerate(U->Bodies)) {
      ByName[U->Packed.symbol(I)].push_back(
          {&B, WithNodes.contains(&B), B.IsLocal});
      for (StringRef Alias : Aliases.lookup(&B))
        ByName[Alias].push_back(
            {&B, WithNodes.contains(&B), /*IsLocal=*/false});
    }
}

Body *BodyIndex::startingAt(Index Module, uint64_t Offset) const {
  auto It = Starts.find({Module, Offset});
  return It == Starts.end() ? nullptr : It->second;
}

Body *BodyIndex::calledAs(const Unit &From, StringRef Symbol) const {
  auto It = ByName.find(Symbol);
  if (It == ByName.end())
    return nullptr;
  auto Distance = [&](const Entry &E) {
    return E.Code->InUnit == &From                 ? 0
           : E.Code->InUnit->Module == From.Module ? 1
                                                   : 2;
  };
  const Entry *Best = nullptr;
  bool IsTied = false;
  for (const Entry &E : It->second) {
    if (!E.HasNodes || (E.IsLocal && Distance(E)))
      continue;
    if (!Best || Distance(E) < Distance(*Best)) {
      Best = &E;
      IsTied = false;
    } else if (Distance(E) == Distance(*Best)) {
      IsTied |= E.Code->Function != Best->Code->Function;
    }
  }
  return Best && !IsTied ? Best->Code : nullptr;
}

Body *BodyIndex::named(Index Module, StringRef Symbol, const Unit *Near) const {
  auto It = ByName.find(Symbol);
  if (It == ByName.end())
    return nullptr;
  auto Rank = [&](const Entry &E) {
    return std::tuple(E.Code->InUnit->Module == Module,
                      E.IsLocal && E.Code->InUnit == Near, E.HasNodes);
  };
  Body *Best = std::ranges::max(It->second, {}, Rank).Code;
  return Best->InUnit->Module == Module ? Best : nullptr;
}

} // namespace footfall::profile
