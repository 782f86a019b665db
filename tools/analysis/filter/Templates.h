// Makes one function of each template's instantiations.

#ifndef FOOTFALL_ANALYSIS_FILTER_TEMPLATES_H
#define FOOTFALL_ANALYSIS_FILTER_TEMPLATES_H

#include "analysis/totals/Figures.h"

namespace footfall::analysis {

/// The first of each stands for the rest, which are left with no figures.
void groupTemplates(Profile &P);

} // namespace footfall::analysis

#endif
