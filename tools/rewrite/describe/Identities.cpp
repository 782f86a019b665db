// A symbol's encoding depends on its language. That comes from the debug
// information, or else from the name of its object's source file, or else from
// the Ada units that the module has.

#include "rewrite/describe/Identities.h"
#include "instrument/metadata/Patterns.h"

#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace footfall::rewrite {

Identities::Identities(const Module &M, Sources &Debug) : M(M) {
  for (const Symbol &S : M.Symbols) {
    Ada.add(S.Name);
    Ada.add(S.File);
  }
  for (const auto &[Place, R] : M.Relocations)
    Ada.add(R.Symbol);

  StringMap<uint32_t> FirstObjects;
  for (const Function &F : M.Functions) {
    Origin &O = Origins.emplace_back(Debug.originOf(F.entry()));
    const Symbol *S = F.Symbols.empty() ? nullptr : F.Symbols[0];
    if (O.MainFile.empty() && S && S->Object) {
      O.Language = names::languageOfFile(S->File);
      // The symbol table has no directories, so two files can have one name.
      bool IsFirst =
          FirstObjects.try_emplace(S->File, S->Object).first->second ==
          S->Object;
      O.MainFile = IsFirst ? S->File : M.save(S->File + "#" + Twine(S->Object));
    }
    if (O.Language == names::Language::Unknown)
      O.Language = Ada.languageOf(F.symbol());
  }
}

Error selectFunctions(Module &M, const Identities &Known, const Options &Opts) {
  Expected<metadata::Patterns> Wanted =
      metadata::Patterns::create(Opts.Include, Opts.Exclude);
  if (!Wanted)
    return Wanted.takeError();
  for (Function &F : M.Functions) {
    const Origin &O = Known.originOf(F);
    if (!Wanted->select(
            F.symbol(), [&] { return Known.nameOf(F); },
            [&] { return (O.File.empty() ? O.MainFile : O.File).str(); }))
      F.Is = Fate::Ignored;
  }
  return Error::success();
}

} // namespace footfall::rewrite
