// protozero reports faults by throwing, and none of that leaves this file.

#include "import/PprofFile.h"
#include "profile/PprofFields.h"

#include <protozero/pbf_reader.hpp>

using namespace llvm;
using namespace footfall::profile::pprof;
using protozero::pbf_reader;
using protozero::pbf_wire_type;

namespace footfall::imports {
namespace {

/// Past this, one sample could take many times the memory of its file.
constexpr size_t LongestSample = size_t{16} << 20;

bool isNumber(const pbf_reader &In) {
  return In.wire_type() == pbf_wire_type::varint;
}

/// Of a string, a message or a packed list. Anything else is passed over.
StringRef takeBytes(pbf_reader &In) {
  if (In.wire_type() != pbf_wire_type::length_delimited) {
    In.skip();
    return "";
  }
  protozero::data_view View = In.get_view();
  return {View.data(), View.size()};
}

using Numbers = std::initializer_list<std::pair<uint32_t, uint64_t *>>;

/// Fills in the numbers of a message, and gives \p ReadOther each other field.
template <typename Reader>
void readMessage(StringRef Bytes, Numbers Wanted, Reader ReadOther) {
  for (pbf_reader In(Bytes.begin(), Bytes.size()); In.next();) {
    const auto *Found =
        find_if(Wanted, [&](auto &Field) { return Field.first == In.tag(); });
    if (Found != Wanted.end() && isNumber(In))
      *Found->second = In.get_uint64();
    else
      ReadOther(In);
  }
}

void readMessage(StringRef Bytes, Numbers Wanted) {
  readMessage(Bytes, Wanted, [](pbf_reader &In) { In.skip(); });
}

/// A list may be packed, or not.
void readList(pbf_reader &In, std::vector<uint64_t> &To) {
  if (isNumber(In))
    return To.push_back(In.get_uint64());
  StringRef Packed = takeBytes(In);
  for (const char *At = Packed.begin(); At != Packed.end();)
    To.push_back(protozero::decode_varint(&At, Packed.end()));
}

void readLocation(StringRef Bytes, PprofFile::Location &L) {
  readMessage(Bytes,
              {{field::Id, &L.Id},
               {field::MappingId, &L.Mapping},
               {field::Address, &L.Address}},
              [&](pbf_reader &In) {
                if (In.tag() != field::Line)
                  return In.skip();
                PprofFile::Line &Line = L.Lines.emplace_back();
                readMessage(takeBytes(In), {{field::FunctionId, &Line.Function},
                                            {field::LineNumber, &Line.Number}});
              });
}

void readPart(uint32_t Field, StringRef Bytes, PprofFile &Out) {
  if (Field == field::SampleType) {
    PprofFile::ValueType &T = Out.Types.emplace_back();
    readMessage(Bytes, {{field::Type, &T.Type}, {field::Unit, &T.Unit}});
  } else if (Field == field::Sample) {
    Out.Samples.push_back(Bytes);
  } else if (Field == field::Mapping) {
    PprofFile::Mapping &M = Out.Mappings.emplace_back();
    readMessage(Bytes, {{field::Id, &M.Id},
                        {field::MemoryStart, &M.Start},
                        {field::FileOffset, &M.Offset},
                        {field::Path, &M.Path},
                        {field::BuildId, &M.BuildId}});
  } else if (Field == field::Location) {
    readLocation(Bytes, Out.Locations.emplace_back());
  } else if (Field == field::Function) {
    PprofFile::Function &F = Out.Functions.emplace_back();
    readMessage(Bytes, {{field::Id, &F.Id},
                        {field::Name, &F.Name},
                        {field::SystemName, &F.Symbol},
                        {field::Filename, &F.File},
                        {field::StartLine, &F.FirstLine}});
  } else if (Field == field::String) {
    Out.Strings.push_back(Bytes);
  }
}

/// At the most, for a field of the profile that has \p Size bytes.
uint64_t memoryFor(uint32_t Field, uint64_t Size) {
  if (Field == field::Sample || Field == field::String)
    return 2 * sizeof(StringRef);
  return 2 * sizeof(PprofFile::Location) + Size * sizeof(PprofFile::Line);
}

Error malformed(const protozero::exception &Fault) {
  return createStringError("its protocol buffer is cut short or damaged (" +
                           Twine(Fault.what()) + ")");
}

} // namespace

/// There is no magic number. But the fields have known numbers and types, and
/// some of the first bytes are ones that text never has.
bool isPprof(StringRef Start) {
  constexpr uint32_t LastField = 15;
  size_t NumFields = 0;
  bool HasType = false;
  try {
    for (pbf_reader In(Start.begin(), Start.size()); In.next(); ++NumFields) {
      uint32_t Field = In.tag();
      bool HasBytes = Field <= field::String || Field == field::PeriodType;
      if (Field > LastField ||
          (Field != field::Comment && HasBytes == isNumber(In)))
        return false;
      HasType |= Field == field::SampleType || Field == field::PeriodType;
      // A type's first field is a number.
      if (StringRef Bytes = takeBytes(In);
          Field == field::SampleType && !Bytes.empty() && Bytes[0] != '\x08' &&
          Bytes[0] != '\x10')
        return false;
    }
  } catch (const protozero::exception &Fault) {
    // The file may go on, or be cut short.
    if (!dynamic_cast<const protozero::end_of_buffer_exception *>(&Fault))
      return false;
  }
  constexpr size_t BeyondChance = 32;
  return NumFields >= (HasType ? 2 : BeyondChance) &&
         any_of(Start.take_front(BeyondChance),
                [](char C) { return C == '\0' || C == '\x08'; });
}

Expected<PprofFile> parsePprof(StringRef Bytes, Draft &To) try {
  PprofFile Out;
  readMessage(Bytes,
              {{field::DropFrames, &Out.DropFrames},
               {field::KeepFrames, &Out.KeepFrames},
               {field::TimeNanos, &Out.StartNs},
               {field::DurationNanos, &Out.ElapsedNs},
               {field::DefaultSampleType, &Out.DefaultType}},
              [&](pbf_reader &In) {
                uint32_t Field = In.tag();
                pbf_reader Ahead = In;
                To.spend(memoryFor(Field, takeBytes(Ahead).size()));
                if (To.isTooLarge())
                  In.skip();
                else if (Field == field::Comment)
                  readList(In, Out.Comments);
                else
                  readPart(Field, takeBytes(In), Out);
              });
  if (Error E = To.checkSize())
    return E;
  return Out;
} catch (const protozero::exception &Fault) {
  return malformed(Fault);
}

Error parseSample(StringRef Bytes, PprofFile::Sample &Into) try {
  if (Bytes.size() > LongestSample)
    return createStringError("one sample is larger than the limit of " +
                             Twine(LongestSample >> 20) + " MiB");
  Into.Locations.clear();
  Into.Values.clear();
  Into.Labels.clear();
  readMessage(Bytes, {}, [&](pbf_reader &In) {
    if (In.tag() == field::LocationIds)
      return readList(In, Into.Locations);
    if (In.tag() == field::Values)
      return readList(In, Into.Values);
    if (In.tag() != field::Label)
      return In.skip();
    PprofFile::Label &L = Into.Labels.emplace_back();
    readMessage(takeBytes(In), {{field::Key, &L.Key},
                                {field::Text, &L.Text},
                                {field::Number, &L.Number}});
  });
  return Error::success();
} catch (const protozero::exception &Fault) {
  return malformed(Fault);
}

} // namespace footfall::imports
