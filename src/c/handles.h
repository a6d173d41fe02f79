// The handles of the C interface that several of its parts take.

#ifndef LAKECURVE_SRC_C_HANDLES_H_
#define LAKECURVE_SRC_C_HANDLES_H_

#include "lakecurve/column/arrow.h"
#include "lakecurve/key/key.h"
#include "lakecurve/prune/statistics.h"

struct lakecurve_scratch {
  lakecurve::Scratch scratch;
  lakecurve::ArrowColumnCache columns;
};
struct lakecurve_statistics {
  lakecurve::Statistics statistics;
};

#endif  // LAKECURVE_SRC_C_HANDLES_H_
