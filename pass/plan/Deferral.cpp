// The notes are attributes, which follow a function from module to module and
// into its clones. A linker without the plugin would leave the program with no
// probes, so the object needs a symbol that only the plugin can take away.

#include "plan/Deferral.h"
#include "plan/SourcePath.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace footfall::pass {
namespace {

constexpr StringLiteral
    WantsNote = "footfall-wants",
    SymbolNote = "footfall-symbol", SourceNote = "footfall-source",
    ProbesNote = "footfall-probed", LinkedMarker = "footfall.linked",
    Demand = "__footfall_link_this_by_the_wrapper_with_lld_and_optimisation";

std::string spell(const Options &Opts) {
  return formatv("{0:d} {1:d} {2:d} {3} {4}", int{Opts.CountBlocks},
                 int{Opts.IsLight}, int{Opts.Timeline}, Opts.UntimedBelow,
                 Opts.CodeFlags);
}

Options parse(StringRef Text) {
  auto Next = [&] {
    unsigned Number = 0;
    Text.consumeInteger(10, Number);
    Text.consume_front(" ");
    return Number;
  };
  Options Opts;
  Opts.CountBlocks = Next();
  Opts.IsLight = Next();
  Opts.Timeline = Next();
  Opts.UntimedBelow = Next();
  Opts.CodeFlags = Text;
  return Opts;
}

StringRef noteOf(const Function &F, StringRef Name) {
  return F.getFnAttribute(Name).getValueAsString();
}

} // namespace

bool isForLinkTime(const Module &M) {
  return M.getModuleFlag("EnableSplitLTOUnit") &&
         !M.getNamedMetadata(LinkedMarker);
}

void defer(Module &M, ArrayRef<Function *> Selected, const Options &Opts) {
  const std::string Wanted = spell(Opts), Source = sourcePath(M);
  for (Function *F : Selected)
    F->addFnAttr(WantsNote, Wanted);
  for (Function &F : M) {
    if (!F.isDeclarationForLinker())
      F.addFnAttr(SymbolNote, GlobalValue::dropLLVMManglingEscape(F.getName()));
    if (F.hasLocalLinkage())
      F.addFnAttr(SourceNote, Source);
  }
  Type *Pointer = PointerType::getUnqual(M.getContext());
  auto *Missing = new GlobalVariable(
      M, Pointer, true, GlobalValue::ExternalLinkage, nullptr, Demand);
  Missing->setVisibility(GlobalValue::HiddenVisibility);
  appendToUsed(M, new GlobalVariable(M, Pointer, true,
                                     GlobalValue::InternalLinkage, Missing,
                                     "__footfall_deferred"));
}

void noteProbes(Function &F) { F.addFnAttr(ProbesNote); }

std::optional<Provenance> provenanceOf(const Function &F) {
  if (!F.hasFnAttribute(SymbolNote))
    return std::nullopt;
  return Provenance{noteOf(F, SymbolNote), noteOf(F, SourceNote),
                    F.hasFnAttribute(WantsNote)};
}

void keepProbedApart(Module &M) {
  if (none_of(M, [](const Function &F) { return F.hasFnAttribute(WantsNote); }))
    return;
  for (Function &F : M)
    if (F.hasFnAttribute(ProbesNote)) {
      F.removeFnAttr(Attribute::AlwaysInline);
      F.addFnAttr(Attribute::NoInline);
      for (Instruction &I : instructions(F))
        if (auto *Call = dyn_cast<CallBase>(&I)) {
          Call->removeFnAttr(Attribute::AlwaysInline);
          Call->setIsNoInline();
        }
    }
}

std::optional<std::vector<Deferred>> takeDeferred(Module &M) {
  GlobalVariable *Missing = M.getNamedGlobal(Demand);
  if (!Missing)
    return std::nullopt;
  Missing->replaceAllUsesWith(Constant::getNullValue(Missing->getType()));
  Missing->eraseFromParent();
  M.getOrInsertNamedMetadata(LinkedMarker);
  MapVector<StringRef, std::vector<Function *>> ByOptions;
  for (Function &F : M)
    if (F.hasFnAttribute(WantsNote) && !F.isDeclarationForLinker())
      ByOptions[noteOf(F, WantsNote)].push_back(&F);
  std::vector<Deferred> All;
  for (auto &[Text, Functions] : ByOptions)
    All.push_back({parse(Text), std::move(Functions)});
  return All;
}

} // namespace footfall::pass
