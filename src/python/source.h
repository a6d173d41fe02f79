// Rows that Python code supplies, as the rewrite engine and the simulator take them.

#ifndef LAKECURVE_SRC_PYTHON_SOURCE_H_
#define LAKECURVE_SRC_PYTHON_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "lakecurve/column/column.h"
#include "lakecurve/parquet/source.h"
#include "python/calls.h"

namespace lakecurve::python {

// _native.Source.
struct Source {
  nb::object schema;
  size_t part_count = 0;
  nb::callable read;
  uint64_t size_bytes = 0;
};

// A source whose readers take the GIL only to fetch a batch. Both arguments must outlive it.
std::unique_ptr<parquet::BatchSource> ToBatchSource(const Source& source, Callbacks& callbacks);

std::shared_ptr<arrow::Schema> ToArrowSchema(nb::handle schema);

// A copy of `column` as a pyarrow.Array.
nb::object ToPyArrow(const Column& column);

}  // namespace lakecurve::python

#endif  // LAKECURVE_SRC_PYTHON_SOURCE_H_
