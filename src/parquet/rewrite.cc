#include "lakecurve/parquet/rewrite.h"

#include <filesystem>
#include <utility>

#include "arrow/c/bridge.h"
#include "base/status.h"
#include "lakecurve/column/arrow.h"
#include "parquet/engine.h"
#include "parquet/input/range_labels.h"
#include "parquet/input/shredder.h"
#include "parquet/store/paths.h"

namespace lakecurve::internal {
namespace {

absl::Status CheckOptions(const parquet::RewriteOptions& options) {
  constexpr uint64_t kMinFileBytes = 1 << 10;
  LAKECURVE_RETURN_IF_ERROR(options.cuts.Validate());
  if (const uint64_t bytes = options.cuts.target_file_bytes(); bytes < kMinFileBytes) {
    return Invalid("the target file size must be at least 1 KB, not ", bytes, " bytes");
  }
  std::error_code error;
  if (const std::string& spill = options.resources.spill_directory;
      !spill.empty() && !std::filesystem::is_directory(spill, error)) {
    return absl::NotFoundError(Cat("the spill directory ", spill, " does not exist"));
  }
  return absl::OkStatus();
}

// So that the key that is fitted serves the caller's own rows, though Parquet changes some units.
void UseArrowTypes(const arrow::Schema& schema, KeySpec& spec) {
  ArrowSchema exported;
  if (!arrow::ExportSchema(schema, &exported).ok()) return;
  for (KeyColumn& column : spec.columns) {
    if (const auto fields = ArrowFields(exported, {&column.name, 1}); fields.ok()) {
      column.type = fields->front().type;
    }
  }
  exported.release(&exported);
}

}  // namespace

absl::StatusOr<RewritePlan> RewritePlan::Make(const TableSchema& schema, const InputTraits& input,
                                              const parquet::RewriteOptions& options) {
  LAKECURVE_RETURN_IF_ERROR(CheckOptions(options));
  LAKECURVE_ASSIGN_OR_RETURN(FileFormat format, FileFormat::Make(schema, input, options));
  RewritePlan plan{options, std::move(format), options.key ? options.key->spec() : options.spec};
  if (plan.spec.columns.empty()) return plan;
  const auto find = [&](const KeyColumn& column) -> absl::StatusOr<Field> {
    LAKECURVE_ASSIGN_OR_RETURN(const LeafField found, schema.Find(column.name, column.type));
    return found.field;
  };
  LAKECURVE_RETURN_IF_ERROR(ResolveSpec(find, plan.spec));
  for (const KeyColumn& column : plan.spec.columns) {
    LAKECURVE_ASSIGN_OR_RETURN(plan.key_fields.emplace_back(),
                               schema.Find(column.name, column.type));
  }
  return plan;
}

absl::StatusOr<parquet::RewriteResult> RewriteBatches(const parquet::BatchSource& given,
                                                      const parquet::Destination& destination,
                                                      parquet::RewriteOptions options,
                                                      bool writes_empty_file) {
  if (destination.directory.empty()) return Invalid("the output directory has no name");
  if (Cat(destination.prefix, destination.suffix).find('/') != std::string::npos) {
    return Invalid("a file name's prefix and suffix cannot hold a slash");
  }
  LAKECURVE_RETURN_IF_ERROR(CheckNotUri(destination.directory));
  LAKECURVE_ASSIGN_OR_RETURN(const auto labelled, WithRangeLabels(given));
  const parquet::BatchSource& source = labelled != nullptr ? *labelled : given;
  LAKECURVE_ASSIGN_OR_RETURN(FileKind kind, KindOf(source));
  const Shredder shredder(source, kind);
  if (!options.store_arrow_schema) kind.arrow_fields.clear();
  std::vector<std::string> warnings;
  LAKECURVE_ASSIGN_OR_RETURN(const InputTraits traits,
                             TraitsOfBatches(source, kind, shredder.schema(), warnings));
  UseArrowTypes(*source.schema(), options.spec);
  LAKECURVE_ASSIGN_OR_RETURN(const RewritePlan plan,
                             RewritePlan::Make(shredder.schema(), traits, options));
  RewriteTask task{.source = shredder,
                   .destination = destination,
                   .memory_bytes = options.resources.memory_bytes,
                   .writes_empty_file = writes_empty_file};
  task.destination.filesystem = OrLocal(destination.filesystem);

  absl::StatusOr<parquet::RewriteResult> result;
  const absl::Status status = Job::Run(options.resources, [&](Job& job) {
    result = RunRewrite(plan, task, job);
    return result.status();
  });
  if (result.ok()) {
    result->warnings.insert(result->warnings.end(), warnings.begin(), warnings.end());
  }
  // A cancellation that comes after the last file is too late, or those files would be orphans.
  return result.ok() || status.ok() ? std::move(result) : status;
}

}  // namespace lakecurve::internal

namespace lakecurve::parquet {

absl::StatusOr<RewriteResult> Rewrite(const BatchSource& source, const Destination& destination,
                                      const RewriteOptions& options) {
  return internal::RewriteBatches(source, destination, options, /*writes_empty_file=*/false);
}

}  // namespace lakecurve::parquet
