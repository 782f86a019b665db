// Footfall's own build flags.

#ifndef FOOTFALL_DRIVER_FLAGS_H
#define FOOTFALL_DRIVER_FLAGS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace footfall::driver {

/// What a flag may ask for in place of a build.
enum class Question : uint8_t { None, Help, Version, Options };

enum class Granularity : uint8_t { Light, Function, Block };

struct Flags {
  Granularity Level = Granularity::Function;
  bool Timeline = false;
  /// In instructions; zero for none.
  unsigned UntimedBelow = 0;
  bool StaticRuntime = false;
  bool Heap = false;
  bool Benchmarks = false;
  std::vector<std::string> Include, Exclude;
  Question Asks = Question::None;

  /// The help or the version.
  std::string answer() const;

  /// Whether \p Word is one of ours, or so near to one that it was meant to be.
  static bool claims(llvm::StringRef Word);

  llvm::Error add(llvm::StringRef Word);

  /// Once all have been added.
  llvm::Error checkTogether() const;

  /// Quantify took its options on the link line as well.
  static bool isQuantifyOption(llvm::StringRef Word);

  llvm::Error addQuantifyOption(llvm::StringRef Word);

  /// The defaults from FOOTFALL_FLAGS, over those from QUANTIFYOPTIONS.
  static llvm::Expected<Flags> fromEnvironment();
};

} // namespace footfall::driver

#endif
