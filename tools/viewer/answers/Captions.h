// Fits names into the call graph's boxes, so that no two look alike.

#ifndef FOOTFALL_VIEWER_ANSWERS_CAPTIONS_H
#define FOOTFALL_VIEWER_ANSWERS_CAPTIONS_H

#include "viewer/answers/Reply.h"

namespace footfall::viewer {

struct Caption {
  /// The room that the name needs.
  size_t NumLetters;
  /// A second line, for an overload or another namesake. Otherwise empty.
  std::string Variant;
};

std::vector<Caption> chooseCaptions(Reply &R, llvm::ArrayRef<Index> Functions);

} // namespace footfall::viewer

#endif
