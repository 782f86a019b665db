// Each context is a sample. Its callers are at the lines of their calls, and it
// is at its own function's first line. Locations have no addresses, and the
// mappings say that there is nothing left to symbolise.
//
// A message's fields may come in any order, so each function, location and
// string is written when it is first needed, and no sample is kept.

#include "export/Pprof.h"
#include "export/GzipStream.h"
#include "export/Stacks.h"
#include "profile/PprofFields.h"
#include "profile/PprofWriting.h"
#include "report/format/Summary.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;
using namespace footfall::profile;
using protozero::pbf_writer;

namespace footfall::exports {
namespace {

namespace field = pprof::field;
using pprof::addMessage;
using pprof::addNumbers;

/// Continuous profilers know times by these names.
StringRef typeName(const Profile &P, MetricId Of) {
  const Metric &M = P.Metrics[Of];
  StringRef Known = Of == metric::Time      ? "wall"
                    : Of == metric::Running ? "cpu"
                    : !M.IsOfHeap
                        ? ""
                        : StringSwitch<StringRef>(M.Name)
                              .Case(profile::Allocations, "alloc_objects")
                              .Case(profile::Allocated, "alloc_space")
                              .Case(profile::LeakedBlocks, "inuse_objects")
                              .Case(profile::Leaked, "inuse_space")
                              .Default("");
  return Known.empty() || P.Metrics.find(Known) ? StringRef(P.Metrics[Of].Name)
                                                : Known;
}

/// A packed list of location ids, which grows at its front: the leaf is first.
class PackedStack {
public:
  size_t size() const { return Size; }
  void shrinkTo(size_t Less) { Size = Less; }
  const char *data() const { return Room.data() + Room.size() - Size; }

  void push(uint64_t Id) {
    size_t Needed = Size + getULEB128Size(Id);
    if (Needed > Room.size())
      Room.insert(0, Needed, '\0');
    Size = Needed;
    encodeULEB128(Id, reinterpret_cast<uint8_t *>(&Room[Room.size() - Size]));
  }

private:
  std::string Room;
  size_t Size = 0;
};

class PprofWriter {
public:
  PprofWriter(raw_ostream &Stream, const Profile &P)
      : Out(Stream), P(P), MappingIds(P.Modules.size()),
        FirstLines(P.Functions.size()) {}

  void run(MetricId Default) {
    string("");
    for (MetricId Of : P.Metrics.present()) {
      writeType(field::SampleType, Of);
      Columns.push_back(ownValues(P, Of));
    }
    writeFacts(Default);
    // Readers take the first mapping for the program.
    for (auto [I, M] : enumerate(P.Modules))
      if (M.Path == leadingSet(P).Run.Program)
        mapping(I);
    writeSamples();
    Out << Bytes;
  }

private:
  uint64_t string(StringRef Text) {
    auto [It, IsNew] = Strings.try_emplace(Text, Strings.size());
    // Strict readers refuse a string that is not UTF-8.
    if (IsNew)
      Top.add_string(field::String,
                     json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text));
    return It->second;
  }

  void writeType(uint32_t Field, MetricId Of) {
    const Metric &M = P.Metrics[Of];
    addMessage(Top, Field,
               {{field::Type, string(typeName(P, Of))},
                {field::Unit, string(M.isTime() ? "nanoseconds" : M.Unit)}});
  }

  void writeFacts(MetricId Default) {
    uint64_t Start = UINT64_MAX, End = 0, Longest = 0;
    auto Selected =
        make_filter_range(P.Sets, [](const Set &S) { return S.IsSelected; });
    for (const Set &S : Selected) {
      Longest = std::max(Longest, S.Run.ElapsedNs);
      if (S.Run.StartNs) {
        Start = std::min(Start, S.Run.StartNs);
        End = std::max(End, S.Run.StartNs + S.Run.ElapsedNs);
      }
    }
    Values Sum = P.whole();
    bool HasPeriod = P.has(metric::Time) && Sum[metric::Samples];
    // Files merge only if they agree on this, with samples or without.
    writeType(field::PeriodType, P.has(metric::Time) ? metric::Time : Default);
    addNumbers(Top, {{field::TimeNanos, End ? Start : 0},
                     {field::DurationNanos, End ? End - Start : Longest},
                     {field::Period,
                      HasPeriod ? Sum[metric::Time] / Sum[metric::Samples] : 1},
                     {field::DefaultSampleType, string(typeName(P, Default))}});

    std::vector<uint64_t> Comments;
    for (const std::string &Note : report::describeLosses(P))
      Comments.push_back(string("incomplete: " + Note));
    for (const std::string &Note : P.Notes)
      Comments.push_back(string(Note));
    for (const Set &S : Selected)
      for (const std::string &Note : S.Annotations)
        // pprof would hide it.
        Comments.push_back(string(Note.starts_with('#') ? " " + Note : Note));
    Top.add_packed_uint64(field::Comment, Comments.begin(), Comments.end());
  }

  uint64_t mapping(Index Module) {
    if (Module == None)
      return 0;
    uint64_t &Id = MappingIds[Module];
    if (!Id)
      addMessage(Top, field::Mapping,
                 {{field::Id, Id = ++NumMappings},
                  {field::Path, string(P.Modules[Module].Path)},
                  {field::BuildId, string(P.Modules[Module].BuildId)},
                  {field::HasFunctions, true},
                  {field::HasFilenames, true},
                  {field::HasLineNumbers, true}});
    return Id;
  }

  /// A line's file is its function's, so there is one for each file.
  uint64_t function(Index Which, Index File) {
    auto [It, IsNew] =
        Functions.try_emplace({Which, File}, Functions.size() + 1);
    if (!IsNew)
      return It->second;
    const Function &F = P.Functions[Which];
    // Given the same for both, pprof cuts out what looks like C++ arguments.
    bool WouldBeCut =
        F.Symbol == F.label() && F.Symbol.find_first_of("<>[]:") != F.Name.npos;
    addMessage(
        Top, field::Function,
        {{field::Id, It->second},
         {field::Name, string(F.label())},
         {field::SystemName, WouldBeCut ? 0 : string(F.Symbol)},
         {field::Filename, File == None ? 0 : string(P.Files[File].Path)},
         {field::StartLine, File == F.Start.File ? F.Start.Line : 0}});
    return It->second;
  }

  uint64_t location(Index Which, Position At) {
    if (At.File == None)
      At = P.Functions[Which].Start;
    auto [It, IsNew] = Locations.try_emplace(
        {uint64_t{Which} << 32 | At.File, At.Line}, Locations.size() + 1);
    if (!IsNew)
      return It->second;
    uint64_t Function = function(Which, At.File);
    uint64_t Mapping = mapping(P.Functions[Which].Module);
    pbf_writer Message(Top, field::Location);
    addNumbers(Message, {{field::Id, It->second}, {field::MappingId, Mapping}});
    addMessage(Message, field::Line,
               {{field::FunctionId, Function}, {field::LineNumber, At.Line}});
    return It->second;
  }

  /// As text, even the numbers: pprof drops a number that is zero.
  std::string encodeLabels(const Thread &T) {
    const trace::Process &Run = P.Sets[T.Set].Run;
    const std::pair<StringRef, std::string> Labels[] = {
        {"thread", T.Name},
        {"tid", T.Tid ? utostr(T.Tid) : ""},
        {"pid", Run.pid() ? utostr(Run.pid()) : ""},
        {"program",
         Run.Program.empty() ? "" : report::programName(P.Sets[T.Set]).str()},
        {"host", Run.Host},
        {"rank", Run.Rank ? utostr(*Run.Rank) : ""}};
    std::string Result;
    pbf_writer Sample(Result);
    for (const auto &[Key, Text] : Labels)
      if (!Text.empty())
        addMessage(Sample, field::Label,
                   {{field::Key, string(Key)}, {field::Text, string(Text)}});
    return Result;
  }

  void writeSamples() {
    // The open contexts, each with the size of the stack of its callers.
    std::vector<std::pair<Index, size_t>> Open;
    std::string Labels;
    for (const Spot &S : P.Spots)
      if (Position At = S.InlinedSite == None
                            ? S.Site
                            : P.InlinedSites[S.InlinedSite].Where;
          At.File != None && P.Metrics[S.Of].HasLines)
        Lines[{S.Context, At}].at(S.Of) += S.Value;
    for (auto [I, C] : enumerate(P.Contexts)) {
      while (!Open.empty() && Open.back().first != C.Parent)
        Open.pop_back();
      Stack.shrinkTo(Open.empty() ? 0 : Open.back().second);
      if (C.Function == None)
        Labels = encodeLabels(P.Threads[C.Thread]);
      else if (Index Caller = P.Contexts[C.Parent].Function; Caller != None)
        Stack.push(location(Caller, C.Site));
      Open.emplace_back(I, Stack.size());
      writeContext(I, Labels);
    }
  }

  /// What is on no line goes on the function's first.
  void writeContext(Index Context, StringRef Labels) {
    SmallVector<uint64_t, metric::NumUsual> Own, Part;
    for (const std::vector<uint64_t> &Column : Columns)
      Own.push_back(Column[Context]);
    Index Leaf = P.Contexts[Context].Function;
    for (; !Lines.empty() && Lines.begin()->first.first == Context;
         Lines.erase(Lines.begin())) {
      const auto &[Key, Sum] = *Lines.begin();
      Part.clear();
      for (auto [Of, Rest] : zip_equal(P.Metrics.present(), Own))
        Rest -= Part.emplace_back(std::min(Sum[Of], Rest));
      if (any_of(Part, std::identity()))
        writeSample(location(Leaf, Key.second), Part, Labels);
    }
    if (none_of(Own, std::identity()))
      return;
    if (!FirstLines[Leaf])
      FirstLines[Leaf] = location(Leaf, {});
    writeSample(FirstLines[Leaf], Own, Labels);
  }

  void writeSample(uint64_t Location, ArrayRef<uint64_t> Own,
                   StringRef Labels) {
    size_t Callers = Stack.size();
    Stack.push(Location);
    Encoded.clear();
    pbf_writer Sample(Encoded);
    Sample.add_bytes(field::LocationIds, Stack.data(), Stack.size());
    Sample.add_packed_uint64(field::Values, Own.begin(), Own.end());
    Encoded += Labels;
    Top.add_message(field::Sample, Encoded);
    Out << Bytes;
    Bytes.clear();
    Stack.shrinkTo(Callers);
  }

  GzipStream Out;
  const Profile &P;
  /// Whole fields that have yet to be written.
  std::string Bytes;
  pbf_writer Top{Bytes};
  /// For each sample type, a value for each context.
  std::vector<std::vector<uint64_t>> Columns;
  /// By context: the part of those that is on each line, until it is written.
  std::map<std::pair<Index, Position>, Values> Lines;
  StringMap<uint64_t> Strings;
  DenseMap<std::pair<Index, Index>, uint64_t> Functions;
  DenseMap<std::pair<uint64_t, uint32_t>, uint64_t> Locations;
  /// By module and by function. Zero until it is written.
  std::vector<uint64_t> MappingIds, FirstLines;
  uint64_t NumMappings = 0;
  PackedStack Stack;
  std::string Encoded;
};

} // namespace

void writePprof(raw_ostream &Out, const Profile &P, MetricId Default) {
  PprofWriter(Out, P).run(Default);
}

} // namespace footfall::exports
