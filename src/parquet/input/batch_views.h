// Lends some columns of one of Arrow's record batches as views.

#ifndef LAKECURVE_SRC_PARQUET_INPUT_BATCH_VIEWS_H_
#define LAKECURVE_SRC_PARQUET_INPUT_BATCH_VIEWS_H_

#include <span>
#include <string>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "arrow/c/bridge.h"
#include "arrow/record_batch.h"
#include "base/status.h"
#include "lakecurve/column/arrow.h"
#include "parquet/run/errors.h"

namespace lakecurve::internal {

// The views last only as long as the call of `visit`.
inline absl::Status WithViews(const arrow::RecordBatch& batch, std::span<const std::string> names,
                              absl::FunctionRef<absl::Status(Batch)> visit) {
  ArrowArray array;
  ArrowSchema schema;
  LAKECURVE_RETURN_IF_ERROR(FromArrow(arrow::ExportRecordBatch(batch, &array, &schema)));
  const absl::Cleanup release = [&] {
    array.release(&array);
    schema.release(&schema);
  };
  LAKECURVE_ASSIGN_OR_RETURN(const ArrowBatch rows, ArrowBatch::Import(schema, array, names));
  return visit(rows.columns());
}

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_INPUT_BATCH_VIEWS_H_
