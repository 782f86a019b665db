// The linker and the loader have chosen among a name's definitions, and only
// the counts show how. The nearest callers claim a function's entries first,
// and a name leads to a definition that has enough of them left.

#include "profile/light/BodyIndex.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::profile {

BodyIndex::BodyIndex(const Catalog &Program, ArrayRef<Unit *> Units,
                     DenseMap<const Body *, uint64_t> Entries)
    : Unclaimed(std::move(Entries)) {
  DenseMap<const Body *, SmallVector<StringRef, 1>> Aliases;
  Program.forEachAlias(
      [&](const Body &B, StringRef Alias) { Aliases[&B].push_back(Alias); });
  for (Unit *U : make_filter_range(Units, [](Unit *Each) { return Each; }))
    for (auto [I, B] : enumerate(U->Bodies)) {
      ByName[U->Packed.symbol(I)].push_back({&B, B.IsLocal});
      for (StringRef Alias : Aliases.lookup(&B))
        ByName[Alias].push_back({&B, /*IsLocal=*/false});
    }
}

Body *BodyIndex::startingAt(Index Module, uint64_t Offset) const {
  auto It = Starts.find({Module, Offset});
  return It == Starts.end() ? nullptr : It->second;
}

void BodyIndex::claim(const Body &Code, uint64_t Calls) {
  if (auto It = Unclaimed.find(&Code); It != Unclaimed.end())
    It->second -= std::min(It->second, Calls);
}

Body *BodyIndex::findAt(Distance Wanted, const Unit &From,
                        StringRef Symbol) const {
  // As the linker's --wrap has it.
  const std::string Wrapper = ("__wrap_" + Symbol).str();
  Symbol.consume_front("__real_");
  auto It =
      ByName.find(Wanted == Distance::Wrapper ? StringRef(Wrapper) : Symbol);
  if (It == ByName.end())
    return nullptr;
  Body *Best = nullptr;
  for (const Entry &E : It->second) {
    const Unit &Home = *E.Code->InUnit;
    Distance Is = Home.Module != From.Module    ? Distance::Process
                  : Wanted == Distance::Wrapper ? Distance::Wrapper
                  : &Home == &From              ? Distance::Unit
                                                : Distance::Module;
    if (Is == Wanted && (!E.IsLocal || Is == Distance::Unit) &&
        Unclaimed.contains(E.Code) &&
        (!Best || Unclaimed.at(E.Code) > Unclaimed.at(Best)))
      Best = E.Code;
  }
  return Best;
}

void BodyIndex::resolveCalls() {
  for (Distance Each :
       {Distance::Unit, Distance::Wrapper, Distance::Module, Distance::Process})
    for (auto &[Key, Calls] : Named) {
      Body *Code =
          Calls.Callee ? nullptr : findAt(Each, *Key.first, Key.second);
      // A set that was saved as its threads ran has counts that differ a
      // little.
      if (Code && 2 * Unclaimed.at(Code) >= Calls.Count)
        claim(*(Calls.Callee = Code), Calls.Count);
    }
  // The rest may have been diverted on their way. Another module's function
  // may be hidden, so it needs entries that nobody else accounts for.
  for (Distance Each : {Distance::Unit, Distance::Module, Distance::Process})
    for (auto &[Key, Calls] : Named)
      if (Body *Code =
              Calls.Callee ? nullptr : findAt(Each, *Key.first, Key.second);
          Code && (Each != Distance::Process || Unclaimed.at(Code)))
        Calls.Callee = Code;
}

Body *BodyIndex::named(Index Module, StringRef Symbol, const Unit *Near) const {
  auto It = ByName.find(Symbol);
  // Link-time optimisation numbers the static functions of one name.
  if (auto [Stem, Number] = Symbol.rsplit('.');
      It == ByName.end() && all_of(Number, isDigit))
    It = ByName.find(Stem);
  if (It == ByName.end())
    return nullptr;
  auto Rank = [&](const Entry &E) {
    return std::tuple(E.Code->InUnit->Module == Module,
                      E.IsLocal && E.Code->InUnit == Near,
                      Unclaimed.contains(E.Code));
  };
  Body *Best = std::ranges::max(It->second, {}, Rank).Code;
  return Best->InUnit->Module == Module ? Best : nullptr;
}

} // namespace footfall::profile
