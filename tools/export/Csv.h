// Tables for spreadsheets and databases.

#ifndef FOOTFALL_EXPORT_CSV_H
#define FOOTFALL_EXPORT_CSV_H

#include "export/Parts.h"

#include "llvm/Support/raw_ostream.h"

namespace footfall::exports {

enum class Table : uint8_t { Functions, Edges, Lines };

/// To split lines, \p P needs its Flows.
void writeCsv(llvm::raw_ostream &Out, const profile::Profile &P, Table Rows,
              Split By);

} // namespace footfall::exports

#endif
