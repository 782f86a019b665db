// The numbers of the fields in pprof's profile.proto, which is both imported
// and exported.

#ifndef FOOTFALL_PROFILE_PPROFFIELDS_H
#define FOOTFALL_PROFILE_PPROFFIELDS_H

#include <cstdint>

namespace footfall::profile::pprof::field {

enum InProfile : uint8_t {
  SampleType = 1,
  Sample = 2,
  Mapping = 3,
  Location = 4,
  Function = 5,
  String = 6,
  DropFrames = 7,
  KeepFrames = 8,
  TimeNanos = 9,
  DurationNanos = 10,
  PeriodType = 11,
  Period = 12,
  Comment = 13,
  DefaultSampleType = 14,
};
enum InValueType : uint8_t { Type = 1, Unit };
enum InSample : uint8_t { LocationIds = 1, Values, Label };
enum InLabel : uint8_t { Key = 1, Text, Number };
/// A location and a function start with an id too.
enum InMapping : uint8_t {
  Id = 1,
  MemoryStart,
  FileOffset = 4,
  Path,
  BuildId,
  HasFunctions,
  HasFilenames,
  HasLineNumbers,
};
enum InLocation : uint8_t { MappingId = 2, Address, Line };
enum InLine : uint8_t { FunctionId = 1, LineNumber };
enum InFunction : uint8_t { Name = 2, SystemName, Filename, StartLine };

} // namespace footfall::profile::pprof::field

#endif
