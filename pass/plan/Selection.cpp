// A function is selected when it can take probes, has not opted out, matches an
// include pattern if there are any, and matches no exclude pattern.
//
// no_instrument_function leaves no trace in the IR. So the wrapper asks clang
// for an entry hook in every function, which clang notes in an attribute and
// omits where the source opted out. The attribute is read here and removed
// before it becomes a call.

#include "plan/Selection.h"
#include "plan/SourcePath.h"

#include "instrument/Demangle.h"
#include "instrument/metadata/Patterns.h"

#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace footfall::pass {
namespace {

constexpr StringLiteral MarkAttribute = "instrument-function-entry-inlined";
constexpr StringLiteral MarkValue = "__cyg_profile_func_enter_bare";

bool isWanted(const metadata::Patterns &Wanted, const Function &F) {
  StringRef Symbol = GlobalValue::dropLLVMManglingEscape(F.getName());
  const DISubprogram *Source = F.getSubprogram();
  return Wanted.select(
      Symbol, [&] { return instrument::demangleCxx(Symbol); },
      [&] {
        return Source ? sourcePath(Source->getFile())
                      : sourcePath(*F.getParent());
      });
}

/// Each Z after the first stands for a function that the symbol is local to.
bool isLambdaOutsideFunctions(StringRef Symbol) {
  constexpr StringLiteral Call = "::operator()";
  const std::string Name = instrument::demangleCxx(Symbol);
  const StringRef Outermost = StringRef(Name).split(Call).first;
  return instrument::findLambda(Outermost) != StringRef::npos &&
         Outermost.count('<') == Outermost.count('>') &&
         !Outermost.ends_with(">") &&
         StringRef(Name).count(Call) >= Symbol.find_first_not_of('Z', 1) - 1;
}

/// Clang marks only what is in a function that the source declares.
bool cannotHaveMark(const Function &F) {
  if (const DISubprogram *Source = F.getSubprogram())
    if (Source->isArtificial() || Source->isThunk())
      return true;
  static constexpr StringLiteral Prefixes[] = {
      "_GLOBAL__",  "__cxx_global_", "__clang_call_terminate",
      "__tls_init", "_ZTh",          "_ZTv",
      "_ZTc",       "_ZTW"};
  return any_of(Prefixes,
                [&](StringRef P) { return F.getName().starts_with(P); }) ||
         isLambdaOutsideFunctions(F.getName());
}

bool canTakeProbes(const Function &F) {
  return !F.isDeclarationForLinker() && !F.hasFnAttribute(Attribute::Naked) &&
         F.getCallingConv() != CallingConv::X86_INTR &&
         !F.isPresplitCoroutine();
}

} // namespace

Expected<std::vector<Function *>> selectFunctions(Module &M,
                                                  const Options &Opts) {
  Expected<metadata::Patterns> Wanted =
      metadata::Patterns::create(Opts.Include, Opts.Exclude);
  if (!Wanted)
    return Wanted.takeError();

  std::vector<Function *> Selected;
  for (Function &F : M) {
    Attribute Mark = F.getFnAttribute(MarkAttribute);
    bool OptedOut = Opts.Marked && !Mark.isValid() && !cannotHaveMark(F);
    if (!Opts.KeepMarks && Mark.getValueAsString() == MarkValue)
      F.removeFnAttr(MarkAttribute);
    if (canTakeProbes(F) && !OptedOut && isWanted(*Wanted, F))
      Selected.push_back(&F);
  }
  return Selected;
}

} // namespace footfall::pass
