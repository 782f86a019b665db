// The facts' encoding is in docs/file-format.md.

#include "trace/Addresses.h"
#include "trace/Cursor.h"
#include "trace/FieldWriter.h"
#include "trace/Trace.h"

using namespace llvm;

namespace footfall::trace {

std::vector<const Address *> SampledAddresses::stackFrom(Id Frame) const {
  const Caller *First = findRecord(Callers, Frame);
  return First ? stackOf(First->Address, First->Outer)
               : std::vector<const Address *>();
}

std::vector<const Address *> SampledAddresses::stackOf(Id Innermost,
                                                       Id Outer) const {
  // Damage could join callers in a circle.
  std::vector<const Address *> Stack;
  const Caller *Next = findRecord(Callers, Outer);
  for (const Address *At = findRecord(Addresses, Innermost);
       At && Stack.size() != file::MostSampledFrames;) {
    Stack.push_back(At);
    At = Next ? findRecord(Addresses, Next->Address) : nullptr;
    Next = Next ? findRecord(Callers, Next->Outer) : nullptr;
  }
  return Stack;
}

std::string CodeFacts::encode() const {
  FieldWriter Out;
  Out.number(Names.size());
  for (const auto &[Of, Name] : Names)
    Out.number(Of).string(Name);
  for (const auto *List : {&Instructions, &Stalls}) {
    Out.number(List->size());
    for (const auto &[Of, At] : *List) {
      Out.number(Of)
          .number(At.Offset)
          .number(At.IsProbe)
          .number(At.Frames.size());
      for (const SourceFrame &F : At.Frames)
        Out.string(F.File)
            .number(F.Line)
            .string(F.InlinedName)
            .number(F.IsCalled);
    }
  }
  for (const auto *List : {&Telling, &WithLines}) {
    Out.number(List->size());
    for (Id Each : *List)
      Out.number(Each);
  }
  Out.number(Notes.size());
  for (const std::string &Note : Notes)
    Out.string(Note);
  Out.number(HasLostProbes).number(InProbes.size());
  for (Id Each : InProbes)
    Out.number(Each);
  return Out.take();
}

std::optional<CodeFacts> CodeFacts::decode(StringRef Bytes) {
  Cursor In(Bytes);
  CodeFacts Out;
  auto Repeat = [&](auto Read) {
    for (uint32_t Left = In.count(); Left && !In.failed(); --Left)
      Read();
  };
  Repeat([&] {
    std::string &Name = Out.Names[In.index()];
    Name = In.string();
  });
  for (auto *List : {&Out.Instructions, &Out.Stalls})
    Repeat([&] {
      Instruction &At = (*List)[In.index()];
      At.Offset = In.number();
      At.IsProbe = In.number();
      Repeat([&] {
        At.Frames.push_back({In.string().str(), In.index(), In.string().str(),
                             In.number() != 0});
      });
    });
  for (auto *List : {&Out.Telling, &Out.WithLines})
    Repeat([&] { List->insert(In.index()); });
  Repeat([&] { Out.Notes.emplace_back(In.string()); });
  if (!In.atEnd()) {
    Out.HasLostProbes = In.number();
    Repeat([&] { Out.InProbes.insert(In.index()); });
  }
  return In.failed() ? std::nullopt : std::optional(std::move(Out));
}

} // namespace footfall::trace
