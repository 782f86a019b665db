// Graphviz's language.

#ifndef FOOTFALL_EXPORT_DOT_H
#define FOOTFALL_EXPORT_DOT_H

#include "export/Drawing.h"

#include "llvm/Support/raw_ostream.h"

namespace footfall::exports {

void writeDot(llvm::raw_ostream &Out, const Drawing &Graph);

} // namespace footfall::exports

#endif
