// The container of a perf.data file: its events, its facts, and its records in
// the order of their times.

#ifndef FOOTFALL_INPUT_PERF_PERFFILE_H
#define FOOTFALL_INPUT_PERF_PERFFILE_H

#include "rewrite/unwind/Pointers.h"
#include "trace/Source.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <linux/perf_event.h>
#include <map>
#include <unordered_map>

namespace footfall::input::perf {

using Reader = rewrite::TableReader;

/// Up to its first zero.
inline llvm::StringRef textIn(llvm::StringRef Bytes) {
  return Bytes.split('\0').first;
}

struct Event {
  perf_event_attr How;
  /// Empty if the file does not say.
  std::string Name;
};

struct Record {
  perf_event_header Header;
  llvm::StringRef Body;
};

class PerfFile {
public:
  explicit PerfFile(const trace::Source &File) : File(File) {}

  /// The rest is known by the time that a record needs it.
  llvm::Error read(llvm::function_ref<llvm::Error(const Record &)> Visit);

  std::vector<Event> Events;
  /// In hexadecimal, by path.
  std::map<std::string, std::string> BuildIds;
  std::string Host, KernelRelease;
  /// Empty if the file was whole.
  std::string Damage;

  /// Indices in Events, or nothing if it is not known.
  std::optional<uint32_t> eventWithId(uint64_t Id) const;
  std::optional<uint32_t> eventOf(const Record &R) const;

private:
  class Stream;

  void addEvent(llvm::StringRef Attributes, llvm::StringRef Ids);
  void addBuildId(const Record &R);
  llvm::Error readFeature(uint64_t Number, llvm::StringRef Bytes);
  llvm::Error readFeatures(llvm::StringRef Bits, uint64_t At);
  uint64_t timeOf(const Record &R) const;

  const trace::Source &File;
  std::unordered_map<uint64_t, uint32_t> EventsById;
};

} // namespace footfall::input::perf

#endif
