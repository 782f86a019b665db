// Each address becomes a location, and each of its frames a function of its
// own, since the importer joins those that are the same.

#include "input/Gperftools.h"
#include "import/GperftoolsFile.h"
#include "input/perf/Binaries.h"
#include "profile/PprofFields.h"
#include "profile/PprofWriting.h"

#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace footfall::profile::pprof;
using footfall::imports::GperftoolsFile;
using protozero::pbf_writer;

namespace footfall::input {
namespace {

class Converter {
public:
  Converter(const GperftoolsFile &File,
            std::optional<sys::TimePoint<>> Recorded)
      : File(File), Recorded(Recorded) {}

  std::string run() {
    string("");
    for (auto [Name, Unit] : File.Types)
      addMessage(Out, field::SampleType,
                 {{field::Type, string(Name)}, {field::Unit, string(Unit)}});
    if (File.Types[0].first != "samples") {
      Out.add_uint64(field::DefaultSampleType, string("inuse_space"));
      // A sampled heap has the allocator's own frames.
      Out.add_uint64(field::DropFrames,
                     string("(.* )?tcmalloc::.*|tc_.*|operator new.*|"
                            "(m|c|re|v|pv|aligned_)alloc|(posix_)?memalign"));
    }
    for (const auto &[Start, M] : File.Mappings)
      addMessage(Out, field::Mapping,
                 {{field::Id, Start},
                  {field::MemoryStart, Start},
                  {field::FileOffset, M.Offset},
                  {field::Path, string(M.Path)}});
    for (const GperftoolsFile::Sample &S : File.Samples) {
      SmallVector<uint64_t> Ids;
      for (uint64_t At : S.Stack)
        Ids.push_back(locationOf(At));
      pbf_writer Each(Out, field::Sample);
      Each.add_packed_uint64(field::LocationIds, Ids.begin(), Ids.end());
      Each.add_packed_uint64(field::Values, S.Values.begin(), S.Values.end());
    }
    for (StringRef Text : Strings)
      Out.add_string(field::String, Text.data(), Text.size());
    return Bytes;
  }

private:
  uint64_t string(StringRef Text) {
    auto [It, IsNew] = Numbers.try_emplace(Text, Strings.size());
    if (IsNew)
      Strings.push_back(It->first());
    return It->second;
  }

  uint64_t addFunction(StringRef Symbol, StringRef Name, StringRef Source,
                       uint32_t FirstLine) {
    addMessage(Out, field::Function,
               {{field::Id, ++NumFunctions},
                {field::Name, string(Name.empty() ? Symbol : Name)},
                {field::SystemName, string(Symbol)},
                {field::Filename, string(Source)},
                {field::StartLine, FirstLine}});
    return NumFunctions;
  }

  /// Functions and their lines, the innermost first.
  SmallVector<std::pair<uint64_t, uint64_t>> describe(StringRef Path,
                                                      uint64_t Offset) {
    perf::Binary &Code =
        Binaries.try_emplace(Path, Path, perf::Build{.Recorded = Recorded})
            .first->second;
    if (!Code.isFound())
      return {};
    const imports::PerfSamples::Frame F = Code.describe(Offset);
    SmallVector<std::pair<uint64_t, uint64_t>> Lines;
    for (const auto &Call : reverse(F.Inlined))
      Lines.emplace_back(addFunction(Call.Name, "", Call.Where.File, 0),
                         Call.Where.Line);
    Lines.emplace_back(
        addFunction(F.Symbol, F.Name, F.Definition.File, F.Definition.Line),
        F.Where.File == F.Definition.File ? F.Where.Line : 0);
    return Lines;
  }

  uint64_t locationOf(uint64_t At) {
    auto [It, IsNew] = Locations.try_emplace(At, Locations.size() + 1);
    if (!IsNew)
      return It->second;
    const auto *In = objects::containing(File.Mappings, At);
    SmallVector<std::pair<uint64_t, uint64_t>> Lines;
    if (In)
      Lines = describe(In->second.Path, At - In->first + In->second.Offset);
    pbf_writer Each(Out, field::Location);
    Each.add_uint64(field::Id, It->second);
    Each.add_uint64(field::MappingId, In ? In->first : 0);
    Each.add_uint64(field::Address, At);
    for (auto [Function, Line] : Lines)
      addMessage(Each, field::Line,
                 {{field::FunctionId, Function}, {field::LineNumber, Line}});
    return It->second;
  }

  const GperftoolsFile &File;
  const std::optional<sys::TimePoint<>> Recorded;
  std::string Bytes;
  pbf_writer Out{Bytes};
  StringMap<uint64_t> Numbers;
  std::vector<StringRef> Strings;
  std::map<uint64_t, uint64_t> Locations;
  std::map<StringRef, perf::Binary> Binaries;
  uint64_t NumFunctions = 0;
};

} // namespace

Expected<std::string>
convertGperftools(StringRef Bytes, std::optional<sys::TimePoint<>> Recorded) {
  Expected<GperftoolsFile> File = imports::parseGperftools(Bytes);
  if (!File)
    return File.takeError();
  return Converter(*File, Recorded).run();
}

} // namespace footfall::input
