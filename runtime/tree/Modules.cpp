// Keeps the records of modules, units and symbols. Nothing here waits for the
// loader's lock.
//
// dlclose is not watched. It is the next module at the same addresses that
// makes probes forget the last one. A module that comes back finds its units by
// their hashes, so reloading it takes no more memory.

#include "tree/Modules.h"
#include "arena/SearchTree.h"
#include "keeper/Keeper.h"
#include "system/ModuleSearch.h"
#include "system/Namespaces.h"
#include "tree/Nodes.h"

namespace footfall::rt {
namespace {

/// The header's list starts with the same, but a forked child would find there
/// what its parent has loaded since. Acquire and release.
Ref NewestModule;
Ref Units;
/// Null until the runtime has started.
Module *Executable;

Slice findBuildId(Segments Headers, uint64_t Bias) {
  return findNote(Headers, Bias, "GNU", NT_GNU_BUILD_ID);
}

Slice findBuildId(const ModulePlace &Library) {
  const auto *Header = pointerTo<Elf64_Ehdr>(Library.Begin);
  if (Slice(reinterpret_cast<const char *>(Header), SELFMAG) != ELFMAG ||
      Header->e_phoff + Header->e_phnum * sizeof(Elf64_Phdr) > PageSize)
    return {};
  return findBuildId({{pointerTo<Elf64_Phdr>(Library.Begin + Header->e_phoff),
                       Header->e_phnum}},
                     Library.Bias);
}

/// Builds the text in place, because this may run on a very small stack.
Ref addAbsolutePath(Slice Name) {
  if (Name.startsWith("/") || !Name.contains("/"))
    return arena::addText(Name);
  if (Name.startsWith("./"))
    Name = Name.drop(2);
  auto *Text = arena::allocateShared<image::Text>(PATH_MAX + Name.size() + 1);
  if (!Text)
    return 0;
  char *Chars = const_cast<char *>(Text->chars());
  long Size = larger(systemCall(SYS_getcwd, Chars, PATH_MAX), 0L);
  if (Size)
    Chars[Size - 1] = '/';
  __builtin_memcpy(Chars + Size, Name.begin(), Name.size());
  Text->Length = static_cast<uint32_t>(Size + Name.size());
  arena::publish(Text, image::Kind::Text);
  return arena::refOf(Text);
}

Module *addModule(Slice Name, Slice BuildId) {
  auto *M = arena::allocateShared<Module>();
  if (!M)
    return nullptr;
  M->Path = addAbsolutePath(Name);
  M->LoadedAs = arena::addText(Name);
  M->BuildId = arena::addText(BuildId);
  arena::publish(M, image::Kind::Module);
  prepend(arena::roots().Modules, *M);
  __atomic_store_n(&NewestModule, arena::refOf(M), __ATOMIC_RELEASE);
  return M;
}

bool askLoader(uint64_t Address, ModulePlace &Found) {
  bool IsFound = false;
  if (Executable)
    keepingVectors([&] { IsFound = findModuleAt(Address, Found); });
  return IsFound;
}

bool isCopyOf(const Module &M, Slice Name, Slice BuildId) {
  return arena::text(M.LoadedAs) == Name && arena::text(M.BuildId) == BuildId;
}

/// Each namespace can have a copy of one file.
bool isStillLoaded(const Module &M) {
  ModulePlace Found;
  return askLoader(M.Begin, Found) && Found.Begin == M.Begin &&
         arena::text(M.LoadedAs) == Found.Name;
}

void unplace(Module &M) {
  forgetKeys(M.Begin, M.End);
  __atomic_store_n(&M.Begin, 0, __ATOMIC_RELAXED);
  M.End = 0;
}

/// A record's place changes only within a turn, and only when the library is no
/// longer there. So a thread that finds it in the right place can use it.
Module *libraryFor(const ModulePlace &Library, bool JustLoaded) {
  uint64_t Begin = Library.Begin;
  uint64_t End = Library.End;
  Slice Name = Library.Name, BuildId = findBuildId(Library);
  auto FindPlaced = [&]() -> Module * {
    // Without a build id, the file may have changed since it was last here.
    if (JustLoaded && BuildId.empty())
      return nullptr;
    for (Module *M = firstOf<Module>(NewestModule); M; M = nextOf(M))
      if (__atomic_load_n(&M->Begin, __ATOMIC_ACQUIRE) == Begin &&
          isCopyOf(*M, Name, BuildId))
        return M;
    return nullptr;
  };
  if (Module *Placed = FindPlaced())
    return Placed;

  keeper::Turn Mine;
  if (Module *Placed = FindPlaced())
    return Placed;
  Module *Same = nullptr;
  for (Module *M = firstOf<Module>(NewestModule); M; M = nextOf(M)) {
    if (M->Begin < End && Begin < M->End)
      unplace(*M);
    if (!Same && isCopyOf(*M, Name, BuildId) && !isStillLoaded(*M))
      Same = M;
  }
  // A module that moved left keys behind, which no record will now cover.
  if (Same && Same->Begin)
    unplace(*Same);
  Same = Same ? Same : addModule(Name, BuildId);
  if (Same) {
    Same->Bias = Library.Bias;
    Same->End = End;
    __atomic_store_n(&Same->Begin, Begin, __ATOMIC_RELEASE);
  }
  return Same;
}

Module *moduleAt(uint64_t Address, bool JustLoaded = false) {
  if (Executable && isInExecutable(Address))
    return Executable;
  ModulePlace Found;
  if (!askLoader(Address, Found))
    return nullptr;
  if (!*Found.Name)
    return Executable;
  return libraryFor(Found, JustLoaded);
}

/// The module's own word for the unit. Acquire and release, so that a thread
/// that finds the record there finds it complete.
Ref *stateOf(const abi::Unit &Unit) {
  return pointerTo<Ref>(addressOf(&Unit) + Unit.StateOffset);
}

Ref addUnit(const abi::Unit &Unit, Ref Module) {
  image::Unit *Record = findOrAdd<image::Unit>(
      Units, mixHash(Unit.Hash, Module),
      [&](const image::Unit &U) {
        return U.Module == Module && U.copy().Hash == Unit.Hash;
      },
      [&] {
        auto *U = arena::allocateShared<image::Unit>(Unit.Size);
        if (U) {
          U->Module = Module;
          __builtin_memcpy(U + 1, &Unit, Unit.Size);
          arena::publish(U, image::Kind::Unit);
        }
        return U;
      });
  __atomic_store_n(stateOf(Unit), arena::refOf(Record), __ATOMIC_RELEASE);
  return arena::refOf(Record);
}

template <typename Factory>
Symbol *lookUpSymbol(Ref Module, uint64_t Offset, Factory Make) {
  return findOrAdd<Symbol>(
      arena::roots().Symbols, mixHash(Offset, Module),
      [&](const Symbol &S) { return S.Module == Module && S.Offset == Offset; },
      Make);
}

} // namespace

void startModules(Slice ExecutablePath) {
  auto [Headers, Bias] = findExecutable();
  startModuleSearch({Headers, Bias});
  Module *M = addModule(ExecutablePath, findBuildId(Headers, Bias));
  if (M)
    M->Bias = Bias;
  Executable = M;
}

void registerUnits(const abi::Unit *Begin, const abi::Unit *End) {
  Module *M = Begin == End ? nullptr : moduleAt(addressOf(Begin), true);
  if (!M)
    return;
  M->IsInstrumented = true;
  abi::forEachUnit(Begin, End, [M](const abi::Unit &Unit) {
    reserveScratch(Unit);
    if (Unit.Flags & abi::Unit::IsLight)
      arena::noteFeature(file::SampledStacks);
    if (Unit.Flags & abi::Unit::MayBeInlined)
      M->MayHaveInlinedProbes = true;
    // Probes may have run before the loader could be asked. Units with lines
    // are recorded even if they never run, so that a report can say so.
    // An early record cannot be found again when the module comes back.
    Ref Early = __atomic_load_n(stateOf(Unit), __ATOMIC_ACQUIRE);
    if (Early)
      arena::at<image::Unit>(Early)->Module = arena::refOf(M);
    if (Early ? M != Executable : (Unit.Flags & abi::Unit::HasBlocks) != 0)
      addUnit(Unit, arena::refOf(M));
  });
}

Ref recordOf(const abi::Unit &Unit) {
  Ref Known = __atomic_load_n(stateOf(Unit), __ATOMIC_ACQUIRE);
  // A forked child has its parent's word, and at first not the record.
  if (Known && Known < arena::inherited() && !arena::isPublished(Known) &&
      !keeper::ask(Job::InheritUnit, Known))
    Known = 0;
  return Known ? Known
               : addUnit(Unit, arena::refOf(moduleAt(addressOf(&Unit))));
}

bool isInModule(uint64_t Address) {
  ModulePlace Found;
  return askLoader(Address, Found);
}

Slice libraryAt(uint64_t Address) {
  ModulePlace Found;
  return askLoader(Address, Found) ? Found.Name : "";
}

Symbol *symbolAt(uint64_t Address) {
  Module *M = moduleAt(Address);
  // All generated code is one target, since there may be no end to it.
  uint64_t Offset = M ? Address - M->Bias : Executable ? 0 : Address;
  return lookUpSymbol(arena::refOf(M), Offset, [&] {
    auto *S = arena::allocateShared<Symbol>();
    if (S) {
      S->Module = arena::refOf(M);
      S->Offset = Offset;
      arena::publish(S, image::Kind::Symbol);
      prepend(arena::roots().SymbolList, *S);
    }
    return S;
  });
}

Symbol *findSymbol(Ref Module, uint64_t Offset) {
  return lookUpSymbol(Module, Offset, []() -> Symbol * { return nullptr; });
}

Symbol &indexSymbol(Symbol &S) {
  return *lookUpSymbol(S.Module, S.Offset, [&] { return &S; });
}

Ref newestModule() { return __atomic_load_n(&NewestModule, __ATOMIC_ACQUIRE); }

image::Module *firstModule() { return firstOf<Module>(arena::roots().Modules); }

Symbol *firstSymbol() { return firstOf<Symbol>(arena::roots().SymbolList); }

void resetModulesInChild() {
  Units = 0;
  NewestModule = arena::roots().Modules;
}

} // namespace footfall::rt
