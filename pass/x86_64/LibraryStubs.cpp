// A stub takes the slot in %r10, counts the call, moves the cursor and jumps
// on, so it leaves no frame. In an executable it takes the place of the
// function's PLT entry, and costs no extra jump. A library keeps that entry,
// since it may be loaded where a function that it never calls is missing.
//
// Only the C and C++ libraries get stubs: a debugger would not step into
// anything else.

#include "x86_64/LibraryStubs.h"
#include "plan/Notifications.h"
#include "x86_64/SlotParameters.h"

#include "instrument/metadata/UnitInfo.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace footfall::pass {
namespace {

/// A stub is as large as what this many calls save.
constexpr size_t FewestCalls = 3;

bool isInLibrary(const Function &F, const TargetLibraryInfo &Library) {
  // The code generator has instructions for some, such as fabs.
  if (LibFunc Which{}; Library.getLibFunc(F, Which))
    return !Library.hasOptimizedCodeGen(Which) ||
           !F.getReturnType()->isFloatingPointTy();
  static constexpr StringLiteral Prefixes[] = {"_ZSt", "_ZNSt", "_ZNKSt",
                                               "_ZNSo", "__cxa_"};
  return any_of(Prefixes,
                [&](StringRef P) { return F.getName().starts_with(P); });
}

/// Makes a copy or a fill into the call that the code generator would make of
/// it.
void spellOut(CallSite &Site) {
  auto *Old = dyn_cast<MemIntrinsic>(Site.Call);
  if (!Old || Site.IsTail || isa<Constant>(Old->getLength()))
    return;
  // Sanitizers look for the intrinsic.
  Function &Caller = *Old->getFunction();
  if (Caller.hasOptNone() ||
      Caller.hasFnAttribute(Attribute::SanitizeAddress) ||
      Caller.hasFnAttribute(Attribute::SanitizeMemory) ||
      Caller.hasFnAttribute(Attribute::SanitizeThread))
    return;
  IRBuilder<> Builder(Old);
  Type *Pointer = Builder.getPtrTy();
  Value *To = Old->getRawDest(), *From = Old->getArgOperand(1);
  bool IsFill = isa<MemSetInst>(Old);
  if (To->getType() != Pointer || (!IsFill && From->getType() != Pointer))
    return;
  Type *Second = IsFill ? Builder.getInt32Ty() : Pointer;
  CallInst *New = Builder.CreateCall(
      Caller.getParent()->getOrInsertFunction(Site.Target, Pointer, Pointer,
                                              Second, Builder.getInt64Ty()),
      {To, Builder.CreateZExt(From, Second),
       Builder.CreateZExt(Old->getLength(), Builder.getInt64Ty())});
  New->setDoesNotThrow();
  Old->eraseFromParent();
  Site.Call = New;
}

/// Others would have to be quoted, in ways that depend on the assembler.
bool hasPlainName(const Function &F) {
  return all_of(F.getName(), [](char C) { return isAlnum(C) || C == '_'; });
}

bool canRedirect(const CallBase &Call, const TargetLibraryInfo &Library) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->isDeclaration() && Callee->hasExternalLinkage() &&
         !Callee->isVarArg() && Call.getCallingConv() == CallingConv::C &&
         !Call.getFunction()->hasOptNone() && !Call.isMustTailCall() &&
         !Call.hasFnAttr(Attribute::ReturnsTwice) && !notificationsFor(Call) &&
         isInLibrary(*Callee, Library) && hasPlainName(*Callee);
}

Function *makeStub(Function &Callee) {
  Function *Stub = Function::createWithDefaultAttr(
      withSlot(*Callee.getFunctionType()), GlobalValue::InternalLinkage, 0,
      Callee.getName() + metadata::StubSuffix, Callee.getParent());
  // These decide how arguments are passed.
  for (unsigned I = 0; I != Callee.arg_size(); ++I)
    Stub->addParamAttrs(I,
                        AttrBuilder(Stub->getContext(),
                                    Callee.getAttributes().getParamAttrs(I)));
  Stub->addParamAttr(Callee.arg_size(), Attribute::Nest);
  for (Attribute::AttrKind Kind :
       {Attribute::Naked, Attribute::NoInline, Attribute::OptimizeForSize,
        Attribute::DisableSanitizerInstrumentation,
        Attribute::NoSanitizeCoverage})
    Stub->addFnAttr(Kind);
  // Keeps -enable-ipra from taking the stub's registers for all that change.
  Stub->addFnAttr(Attribute::NoBuiltin);
  // It decides whether the caller needs an entry in the exception table.
  if (Callee.doesNotThrow())
    Stub->setDoesNotThrow();
  std::string Target = mayBeInLibrary(*Callee.getParent())
                           ? (Callee.getName() + "@PLT").str()
                           : ("*" + Callee.getName() + "@GOTPCREL(%rip)").str();
  IRBuilder<> Builder(BasicBlock::Create(Stub->getContext(), "", Stub));
  Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Builder.getVoidTy(), false),
                     ("incq " + Twine(abi::SlotCountOffset) +
                      "(%r10)\n"
                      "mov " FOOTFALL_CURSOR "@GOTTPOFF(%rip), %r11\n"
                      "mov %r10, %fs:(%r11)\n"
                      "jmp " +
                      Target)
                         .str(),
                     "", /*hasSideEffects=*/true));
  Builder.CreateUnreachable();
  // Bitcode can meet the optimiser again, which must leave the slot in %r10.
  appendToCompilerUsed(*Callee.getParent(), Stub);
  return Stub;
}

} // namespace

void addLibraryStubs(Module &M, MutableArrayRef<FunctionPlan> Plans) {
  if (isForLinkTime(M))
    return;
  TargetLibraryInfoImpl Known((Triple(M.getTargetTriple())));
  TargetLibraryInfo Library(Known);
  MapVector<Function *, std::vector<CallSite *>> Callers;
  for (FunctionPlan &Plan : Plans)
    for (CallSite &Site : Plan.Sites) {
      spellOut(Site);
      if (canRedirect(*Site.Call, Library))
        Callers[Site.Call->getCalledFunction()].push_back(&Site);
    }
  for (auto &[Callee, Sites] : Callers) {
    if (Sites.size() < FewestCalls)
      continue;
    // In the linker, a module can have several units.
    Function *Stub =
        M.getFunction((Callee->getName() + metadata::StubSuffix).str());
    Stub = Stub ? Stub : makeStub(*Callee);
    for (CallSite *Site : Sites) {
      passSlot(*Site, *Stub);
      Site->HasStub = true;
    }
  }
}

} // namespace footfall::pass
