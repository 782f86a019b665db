// Lays out an abi::Unit, as the runtime finds it in a program.

#ifndef FOOTFALL_INSTRUMENT_METADATA_PACKER_H
#define FOOTFALL_INSTRUMENT_METADATA_PACKER_H

#include "footfall/abi/ProbeABI.h"
#include "instrument/metadata/UnitInfo.h"

namespace footfall::metadata {

struct UnitParts {
  uint16_t Flags = 0;
  std::vector<abi::Function> Descriptors;
  std::vector<uint32_t> SiteWords;
};

/// The whole unit, with zero for its StateOffset. \p Level is zstd's.
std::string packUnit(const UnitParts &Parts, const UnitInfo &Info, int Level);

} // namespace footfall::metadata

#endif
