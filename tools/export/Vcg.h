// The graph description language of VCG, aiSee and yComp.

#ifndef FOOTFALL_EXPORT_VCG_H
#define FOOTFALL_EXPORT_VCG_H

#include "export/Drawing.h"

#include "llvm/Support/raw_ostream.h"

namespace footfall::exports {

void writeVcg(llvm::raw_ostream &Out, const Drawing &Graph);

} // namespace footfall::exports

#endif
