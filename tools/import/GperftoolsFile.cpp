// A CPU profile is words: a header with the period, then for each stack its
// count, its depth and its addresses, and last a stack of one zero. A heap
// profile has a line for each stack:
//
//     LIVE_BLOCKS: LIVE_BYTES [ALL_BLOCKS: ALL_BYTES] @ 0x... 0x...
//
// Both end with the text of /proc/self/maps.

#include "import/GperftoolsFile.h"
#include "import/Text.h"
#include "object/ElfFile.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;

namespace footfall::imports {
namespace {

constexpr StringLiteral HeapMark = "heap profile:";
/// The rest of its header is a period in microseconds, and a zero.
constexpr uint64_t CpuMark[] = {0, 3, 0};

Error cutShort() {
  return createStringError("it is cut short, before its list of libraries; "
                           "gperftools writes that as the program ends");
}

void readMappings(StringRef Text, GperftoolsFile &To) {
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.trim();
    auto [First, Last] = takeWord(Line).split('-');
    bool Runs = takeWord(Line).contains('x');
    GperftoolsFile::Mapping New;
    uint64_t Start = 0;
    if (!Runs || First.getAsInteger(16, Start) ||
        Last.getAsInteger(16, New.End) ||
        takeWord(Line).getAsInteger(16, New.Offset))
      continue;
    // The device and the inode.
    takeWord(Line);
    takeWord(Line);
    New.Path = Line;
    To.Mappings[Start] = std::move(New);
  }
}

Expected<GperftoolsFile> parseCpu(StringRef Bytes) {
  constexpr size_t HeaderWords = 5;
  const std::vector<uint64_t> Words = objects::itemsIn<uint64_t>(Bytes);
  GperftoolsFile Out{{{"samples", "count"}, {"cpu", "microseconds"}}};
  if (Words.size() < HeaderWords)
    return cutShort();
  for (ArrayRef Rest = ArrayRef(Words).drop_front(HeaderWords);;) {
    if (Rest.size() < 2 || Rest[1] > Rest.size() - 2)
      return cutShort();
    const uint64_t Count = Rest[0];
    std::vector<uint64_t> Stack = Rest.slice(2, Rest[1]);
    Rest = Rest.drop_front(2 + Stack.size());
    if (!Count && Stack == std::vector<uint64_t>{0}) {
      readMappings(
          Bytes.substr((Words.size() - Rest.size()) * sizeof(uint64_t)), Out);
      return Out;
    }
    // The unwinder may give the interrupted instruction a second time.
    if (Stack.size() > 1 && Stack[0] == Stack[1])
      Stack.erase(Stack.begin());
    for (size_t I = 1; I < Stack.size(); ++I)
      --Stack[I];
    Out.Samples.push_back(
        {{Count, SaturatingMultiply(Count, Words[3])}, std::move(Stack)});
  }
}

/// A block of n bytes was sampled with a chance of 1 - exp(-n / Period).
void unsample(uint64_t &Blocks, uint64_t &Bytes, uint64_t Period) {
  if (Period <= 1 || !Blocks || !Bytes)
    return;
  const double Chance =
      -std::expm1(-static_cast<double>(Bytes) / static_cast<double>(Blocks) /
                  static_cast<double>(Period));
  for (uint64_t *Each : {&Blocks, &Bytes})
    *Each = static_cast<uint64_t>(
        std::min(static_cast<double>(*Each) / Chance, 0x1p62));
}

Expected<GperftoolsFile> parseHeap(StringRef Text) {
  auto [Table, Maps] = Text.split("MAPPED_LIBRARIES:");
  if (Table.contains("\n# runtime.MemStats"))
    return createStringError(
        "it is Go's text form of a heap profile; fetch it without 'debug=1'");
  if (Table.size() == Text.size())
    return cutShort();
  auto [Header, Rows] = Table.split('\n');
  uint64_t Period = 1;
  if (Header.split("@ heap_v2/").second.trim().getAsInteger(10, Period))
    Period = 1;
  GperftoolsFile Out{{{"inuse_objects", "count"},
                      {"inuse_space", "bytes"},
                      {"alloc_objects", "count"},
                      {"alloc_space", "bytes"}}};
  for (StringRef Line : split(Rows, '\n')) {
    if (Line.trim().empty() || Line.ltrim().starts_with("%"))
      continue;
    auto [Figures, Addresses] = Line.split('@');
    SmallVector<StringRef, 4> Words;
    SplitString(Figures, Words, " \t:[]");
    Words.resize(std::max(Words.size(), Out.Types.size()));
    Fields In;
    GperftoolsFile::Sample &New = Out.Samples.emplace_back();
    for (StringRef Word : ArrayRef(Words).take_front(Out.Types.size()))
      New.Values.push_back(In.count(Word, "a number of blocks or bytes"));
    for (Addresses = Addresses.trim(); !Addresses.empty();) {
      StringRef Word = takeWord(Addresses);
      if (Word.getAsInteger(0, New.Stack.emplace_back()))
        In.reject(Word, "an address");
      --New.Stack.back();
    }
    if (In.failed())
      return createStringError("line " + Twine(lineNumberOf(Line, Text)) +
                               ": " + toString(In.error()));
    unsample(New.Values[0], New.Values[1], Period);
    unsample(New.Values[2], New.Values[3], Period);
  }
  readMappings(Maps, Out);
  return Out;
}

bool isCpu(StringRef Start) {
  return Start.starts_with(objects::bytesOf(CpuMark));
}

} // namespace

bool isGperftools(StringRef Start) {
  std::string Storage;
  return isCpu(Start) ||
         tidyText(Start.take_front(2 * HeapMark.size()), Storage)
             .starts_with(HeapMark);
}

Expected<GperftoolsFile> parseGperftools(StringRef Bytes) {
  std::string Storage;
  return isCpu(Bytes) ? parseCpu(Bytes) : parseHeap(tidyText(Bytes, Storage));
}

} // namespace footfall::imports
