// A unit is one read-only constant with no dynamic relocations and no reference
// to any code, so it costs nothing at load time, and the linker can still drop
// dead functions and duplicate inline ones.

#include "unit/Unit.h"
#include "plan/CallSites.h"
#include "unit/Metadata.h"

#include "instrument/metadata/Packer.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace footfall::pass {
namespace {

constexpr int CompressionLevel = 9;
/// Before every constructor of the program's own.
constexpr int RegistrationPriority = 1;

std::string layOut(const Module &M, ArrayRef<FunctionPlan> Plans,
                   StringRef CodeFlags) {
  BumpPtrAllocator Memory;
  StringSaver Strings(Memory);
  metadata::UnitInfo Info = describeUnit(M, Plans, Strings);
  Info.Flags = CodeFlags;
  metadata::UnitParts Parts;
  for (auto [Index, Plan, Described] : enumerate(Plans, Info.Functions)) {
    ArrayRef<StringRef> Others = Described.Aliases;
    Parts.Descriptors.push_back(
        {static_cast<uint32_t>(Index),
         (Plan.IsPublic ? abi::Function::Public | abi::Function::CountsEntries
                        : 0U) |
             (Plan.HasTimeline ? abi::Function::HasTimeline : 0U),
         hashOf(Plan.F->getName()),
         hashOf(Others.empty() ? Plan.F->getName() : Others.front()),
         static_cast<uint32_t>(Parts.SiteWords.size()),
         static_cast<uint16_t>(Plan.Sites.size()),
         static_cast<uint16_t>(Plan.NumCounters)});
    for (const CallSite &Site : Plan.Sites)
      Parts.SiteWords.push_back(wordFor(Site));
    if (!Plan.Edges.empty())
      Parts.Flags |= abi::Unit::HasBlocks;
  }
  if (Plans.front().IsLight)
    Parts.Flags |=
        abi::Unit::IsLight | (isForLinkTime(M) ? abi::Unit::MayBeInlined : 0);
  return packUnit(Parts, Info, CompressionLevel);
}

GlobalVariable *defineState(Module &M, size_t NumPlaces) {
  Type *Words = ArrayType::get(Type::getInt32Ty(M.getContext()), 1 + NumPlaces);
  return new GlobalVariable(M, Words, false, GlobalValue::InternalLinkage,
                            Constant::getNullValue(Words),
                            "__footfall_unit_state");
}

GlobalVariable *defineUnit(Module &M, StringRef Bytes, GlobalVariable *State) {
  LLVMContext &Context = M.getContext();
  Type *Int32 = Type::getInt32Ty(Context), *Int64 = Type::getInt64Ty(Context);
  constexpr size_t StateField = offsetof(abi::Unit, StateOffset);
  Constant *Before = ConstantDataArray::getString(
      Context, Bytes.take_front(StateField), /*AddNull=*/false);
  Constant *After = ConstantDataArray::getString(
      Context, Bytes.drop_front(StateField + sizeof(int32_t)), false);
  auto *Layout = StructType::get(
      Context, {Before->getType(), Int32, After->getType()}, /*isPacked=*/true);

  auto *Unit = new GlobalVariable(M, Layout, true, GlobalValue::InternalLinkage,
                                  nullptr, "__footfall_unit");
  Constant *StateOffset = ConstantExpr::getTrunc(
      ConstantExpr::getSub(ConstantExpr::getPtrToInt(State, Int64),
                           ConstantExpr::getPtrToInt(Unit, Int64)),
      Int32);
  Unit->setInitializer(
      ConstantStruct::get(Layout, {Before, StateOffset, After}));
  // The unit has 32 bits for the distance between them.
  State->setCodeModel(CodeModel::Small);
  Unit->setCodeModel(CodeModel::Small);
  Unit->setSection(FOOTFALL_UNIT_SECTION);
  Unit->setAlignment(Align(alignof(abi::Unit)));
  GlobalValue::SanitizerMetadata Unchecked;
  Unchecked.NoAddress = Unchecked.NoHWAddress = true;
  State->setSanitizerMetadata(Unchecked);
  Unit->setSanitizerMetadata(Unchecked);
  appendToCompilerUsed(M, {Unit});
  return Unit;
}

} // namespace

void emitRegistration(Module &M) {
  IRBuilder<> Builder(M.getContext());
  auto SectionBound = [&](StringRef Name) {
    // Weak, since the linker may find every unit dead.
    auto *Bound =
        new GlobalVariable(M, Builder.getInt8Ty(), true,
                           GlobalValue::ExternalWeakLinkage, nullptr, Name);
    Bound->setVisibility(GlobalValue::HiddenVisibility);
    return Bound;
  };
  Function *Constructor = Function::createWithDefaultAttr(
      FunctionType::get(Builder.getVoidTy(), false),
      GlobalValue::LinkOnceODRLinkage, 0, FOOTFALL_ABI_SYMBOL(constructor), &M);
  Constructor->setVisibility(GlobalValue::HiddenVisibility);
  Constructor->setComdat(M.getOrInsertComdat(Constructor->getName()));
  Constructor->setDoesNotThrow();
  Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Constructor));
  Builder.CreateCall(
      M.getOrInsertFunction(FOOTFALL_REGISTER, Builder.getVoidTy(),
                            Builder.getPtrTy(), Builder.getPtrTy()),
      {SectionBound("__start_" FOOTFALL_UNIT_SECTION),
       SectionBound("__stop_" FOOTFALL_UNIT_SECTION)});
  Builder.CreateRetVoid();
  appendToGlobalCtors(M, Constructor, RegistrationPriority, Constructor);
}

std::vector<FunctionData> emitUnit(Module &M, ArrayRef<FunctionPlan> Plans,
                                   StringRef CodeFlags) {
  bool IsLight = Plans.front().IsLight;
  GlobalVariable *State = defineState(M, IsLight ? Plans.size() : 0);
  GlobalVariable *Unit = defineUnit(M, layOut(M, Plans, CodeFlags), State);

  IRBuilder<> Builder(M.getContext());
  auto Inside = [&](GlobalVariable *Whole, size_t Offset) {
    return ConstantExpr::getInBoundsGetElementPtr(Builder.getInt8Ty(), Whole,
                                                  Builder.getInt64(Offset));
  };
  std::vector<FunctionData> Data;
  Data.reserve(Plans.size());
  for (size_t Index = 0; Index != Plans.size(); ++Index)
    Data.push_back(
        {Inside(Unit, sizeof(abi::Unit) + Index * sizeof(abi::Function)),
         IsLight ? Inside(State, (1 + Index) * sizeof(uint32_t)) : nullptr});
  return Data;
}

} // namespace footfall::pass
