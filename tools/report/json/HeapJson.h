// The heap's sites and history, for scripts.

#ifndef FOOTFALL_REPORT_JSON_HEAPJSON_H
#define FOOTFALL_REPORT_JSON_HEAPJSON_H

#include "report/json/JsonFields.h"

namespace footfall::report {

void writeHeap(JsonObject &Out, const Profile &P);

} // namespace footfall::report

#endif
