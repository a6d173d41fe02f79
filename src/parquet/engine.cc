#include "parquet/engine.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "key/specs.h"
#include "lakecurve/layout/cuts.h"
#include "lakecurve/layout/layout.h"
#include "parquet/run/budget.h"
#include "parquet/run/errors.h"
#include "parquet/sort/distribute.h"
#include "parquet/store/paths.h"
#include "parquet/write/output_files.h"
#include "parquet/write/sizing.h"

namespace lakecurve::internal {
namespace {

// The most that a row group takes in memory by default.
constexpr double kRowGroupBytes = 64 << 20;

// A write that misses the target size is repeated with what it measured.
constexpr int kMaxWrites = 4;

// The mean size in memory of the first rows of a few splits, or 0 if there are no rows.
absl::StatusOr<double> ProbeRowBytes(const TableSchema& schema, const LeafSource& source) {
  constexpr size_t kProbes = 4;
  constexpr size_t kProbeBytes = 256 << 10;
  const size_t stride = (source.split_count() + kProbes - 1) / kProbes;
  LeafBatch batch = schema.MakeBatch(schema.all_leaves());
  double sum = 0;
  int probes = 0;
  for (size_t split = 0; split < source.split_count();) {
    bool is_measured = false;
    const absl::Status status =
        ScanSplit(source, split, schema.all_leaves(), {kProbeBytes}, batch, [&](uint64_t) {
          sum += static_cast<double>(batch.bytes()) / static_cast<double>(batch.row_count);
          is_measured = true;
          return absl::CancelledError();
        });
    if (!is_measured) LAKECURVE_RETURN_IF_ERROR(status);
    batch.Clear();
    probes += is_measured;
    split += is_measured ? stride : 1;
  }
  return probes == 0 ? 0 : sum / probes;
}

class Rewriter {
 public:
  Rewriter(const RewritePlan& plan, const RewriteTask& task, Job& job)
      : plan_(plan),
        options_(plan.options),
        task_(task),
        job_(job),
        budget_(task.memory_bytes, job.threads()),
        target_(options_.cuts.target_file_bytes(), options_.cuts.size_tolerance),
        file_count_(options_.cuts.file_count),
        row_count_(task.source.row_count()),
        output_(task.destination, options_.resources) {
    if (file_count_ == 0 && options_.key && plan.spec.order == Order::kTiles) {
      file_count_ = plan.spec.tiles.file_count;
    }
  }

  absl::StatusOr<parquet::RewriteResult> Run() {
    LAKECURVE_ASSIGN_OR_RETURN(row_bytes_, ProbeRowBytes(plan_.format.schema(), task_.source));
    stored_row_bytes_ = task_.stored_bytes > 0 && row_count_ > 0
                            ? static_cast<double>(task_.stored_bytes) / row_count_
                            : row_bytes_;
    LAKECURVE_RETURN_IF_ERROR(row_bytes_ == 0    ? WriteNoRows()
                              : file_count_ != 0 ? WriteByCount()
                                                 : WriteBySize());
    output_.Keep();
    result_.row_count = row_count_;
    return std::move(result_);
  }

 private:
  bool has_key() const { return !plan_.key_fields.empty(); }

  absl::Status WriteNoRows() {
    if (has_key()) LAKECURVE_RETURN_IF_ERROR(Fit());
    if (!task_.writes_empty_file) return absl::OkStatus();
    store_.emplace(0, "");
    return Write({.file_ends = {0}});
  }

  absl::Status WriteByCount() {
    LAKECURVE_RETURN_IF_ERROR(Distribute());
    LAKECURVE_ASSIGN_OR_RETURN(CutPositions cuts, CutByRows(Candidates(), Layout()));
    return Write(std::move(cuts));
  }

  absl::Status WriteBySize() {
    LAKECURVE_RETURN_IF_ERROR(Distribute());
    LAKECURVE_ASSIGN_OR_RETURN(ByteProfile sizes, EstimateSizes());
    for (int writes = 1;; ++writes) {
      stored_row_bytes_ = sizes.bytes() / row_count_;
      if (writes < kMaxWrites - 1 && EdgesAreUnfit()) {
        LAKECURVE_RETURN_IF_ERROR(Distribute());
        sizes = Scaled(sizes.bytes() / rows_.profile.bytes());
      }
      LAKECURVE_ASSIGN_OR_RETURN(const CutPositions cuts,
                                 CutBySize(Candidates(), Layout(), target_, sizes));
      LAKECURVE_RETURN_IF_ERROR(Write(cuts));
      ByteProfile measured;
      for (const parquet::WrittenFile& file : result_.files) {
        measured.Append(file.row_count, static_cast<double>(file.size_bytes));
      }
      if (target_.IsMet(measured, cuts.file_ends)) return absl::OkStatus();
      if (writes == kMaxWrites) break;
      sizes = sizes.ScaledTo(measured);
    }
    const auto [least, most] =
        std::ranges::minmax_element(result_.files, {}, &parquet::WrittenFile::size_bytes);
    result_.warnings.push_back(Cat("files are from ", least->size_bytes, " to ", most->size_bytes,
                                   " bytes; no cut was found that is nearer to the target of ",
                                   options_.cuts.target_file_bytes()));
    return absl::OkStatus();
  }

  // By what is known so far.
  LayoutOptions Layout() const {
    LayoutOptions layout{.file_count = file_count_};
    if (file_count_ == 0) {
      layout.file_count = target_.FileCount(stored_row_bytes_ * row_count_, row_count_);
    }
    layout.max_row_group_rows = MaxRowGroupRows(layout.file_count);
    if (options_.key && plan_.spec.order == Order::kTiles) {
      layout.row_groups_per_file = plan_.spec.tiles.row_groups_per_file;
    }
    layout.size_tolerance =
        options_.cuts.size_tolerance.value_or(DefaultSizeTolerance(plan_.spec.order));
    return layout;
  }

  bool has_row_group_limit() const {
    return options_.cuts.row_group_rows > 0 || options_.row_group_bytes > 0;
  }

  uint64_t MaxRowGroupRows(uint32_t file_count) const {
    constexpr double kMostRows = 1U << 31;
    double rows = options_.cuts.row_group_rows > 0 ? options_.cuts.row_group_rows : kMostRows;
    if (!has_row_group_limit()) {
      // Rows that have no order gain nothing from small row groups.
      rows = std::min<double>(DefaultRowGroupRows(has_key() ? row_count_ : 0, file_count),
                              kRowGroupBytes / (row_bytes_ + 1));
    } else if (options_.row_group_bytes > 0 && stored_row_bytes_ > 0) {
      rows = std::min(rows, options_.row_group_bytes / stored_row_bytes_);
    }
    return static_cast<uint64_t>(std::max(rows, 1.0));
  }

  CutCandidates Candidates() const {
    return {edges_ ? &*edges_ : nullptr, rows_.range_counts, row_count_};
  }

  // Tiles are made for one file count, and a curve needs enough edges to choose among.
  bool EdgesAreUnfit() const {
    if (!has_key()) return false;
    const uint32_t file_count = Layout().file_count;
    return plan_.spec.order == Order::kTiles ? file_count != fitted_file_count_
                                             : file_count > std::max(4 * fitted_file_count_, 128U);
  }

  size_t BucketCount() const {
    return budget_.BucketCount(static_cast<double>(SortBytes(Share(row_count_))));
  }

  Bucket Share(uint64_t rows) const {
    return {.row_count = rows, .bytes = static_cast<uint64_t>(rows * row_bytes_)};
  }

  uint64_t ReadLaneBytes() const {
    return budget_.ReadLaneBytes(BucketCount(), task_.source.scan_bytes());
  }

  Pass ReadPass() const {
    return {plan_.format.schema(), plan_.key_fields, budget_.Lanes(ReadLaneBytes()),
            budget_.BatchBytes(BucketCount()), job_};
  }

  // An encoded row group, with room to grow, and the pages being filled.
  uint64_t EncoderBytes() const {
    const uint64_t rows = RowGroupRows();
    return static_cast<uint64_t>(1.5 * rows * std::min(stored_row_bytes_, row_bytes_)) +
           std::min(plan_.format.page_bytes(), 3 * Share(rows).bytes);
  }

  // What the rows may keep, so that reading and writing still get their lanes.
  uint64_t StoreBytes() const {
    const uint64_t bucket_bytes = 2 * SortBytes(Share(row_count_ / BucketCount()));
    const uint64_t write_lane_bytes = EncoderBytes() + bucket_bytes;
    return budget_.Left(std::max(budget_.Lanes(ReadLaneBytes()) * ReadLaneBytes(),
                                 budget_.Lanes(write_lane_bytes) * write_lane_bytes));
  }

  WritePass MakeWritePass(size_t file_count) const {
    uint64_t bucket_bytes = 0;
    for (const Bucket& bucket : rows_.buckets) {
      bucket_bytes = std::max(bucket_bytes, SortBytes(bucket) * 3 / 2);
    }
    const uint64_t held = store_->resident_bytes();
    const size_t lanes = std::min(file_count, budget_.Lanes(EncoderBytes() + bucket_bytes, held));
    const size_t buckets = budget_.Lanes(bucket_bytes, held + lanes * EncoderBytes());
    return {format_, Buckets(), lanes, std::max<size_t>(buckets / lanes, 1), job_};
  }

  BucketedTable Buckets() const {
    const Key* key = result_.key ? &*result_.key : nullptr;
    return {plan_.format.schema(), plan_.key_fields, key, *store_, rows_.buckets};
  }

  uint64_t RowGroupRows() const {
    const LayoutOptions layout = Layout();
    return row_count_ == 0
               ? layout.max_row_group_rows
               : std::min(layout.max_row_group_rows, row_count_ / layout.file_count + 1);
  }

  // Sets the key and its edges. A source of unknown size may turn out to need a larger sample.
  absl::Status Fit() {
    KeySample sample;
    size_t sample_rows = 0;
    while (sample_rows == 0 || (sample_rows < row_count_ &&
                                2 * sample_rows < SampleRowsFor(plan_.spec.order, Layout()))) {
      sample_rows = SampleRowsFor(plan_.spec.order, Layout());
      job_.StartStage("sampling", row_count_);
      LAKECURVE_ASSIGN_OR_RETURN(
          sample, SampleKeys(ReadPass(), task_.source, {sample_rows, options_.seed}));
      row_count_ = sample.table_rows;
    }
    const std::vector<ColumnView> views = ViewsOf(sample.rows.columns);
    if (!options_.key) {
      LAKECURVE_ASSIGN_OR_RETURN(result_.key, FitKey(plan_.spec, views, row_count_, Layout()));
    } else if (!result_.key) {
      result_.key = options_.key;
      LAKECURVE_RETURN_IF_ERROR(WarnIfStale(views));
    }
    fitted_file_count_ = Layout().file_count;
    LAKECURVE_ASSIGN_OR_RETURN(edges_, Edges::FromSample(*result_.key, sample.rows, row_count_,
                                                         Layout(), Budget::kMaxBuckets));
    return absl::OkStatus();
  }

  absl::Status WarnIfStale(Batch sample) {
    std::vector<uint64_t> outside(sample.size());
    LAKECURVE_RETURN_IF_ERROR(result_.key->CountOutOfRange(sample, outside));
    std::ranges::move(StaleKeyWarnings(plan_.spec, outside, sample[0].size()),
                      std::back_inserter(result_.warnings));
    return absl::OkStatus();
  }

  absl::Status Distribute() {
    store_.reset();
    if (has_key()) LAKECURVE_RETURN_IF_ERROR(Fit());
    LAKECURVE_RETURN_IF_ERROR(output_.Prepare());
    store_.emplace(StoreBytes(), SpillDirectory(options_.resources, task_.destination));
    job_.StartStage("reading", row_count_);
    const Pass pass = ReadPass();
    LAKECURVE_ASSIGN_OR_RETURN(
        rows_, has_key() ? DistributeByKey(pass, task_.source, *edges_, BucketCount(), *store_)
                         : DistributeInOrder(pass, task_.source, *store_));
    if (rows_.buckets.empty() || (has_key() && rows_.profile.row_count() != row_count_)) {
      return absl::AbortedError("the input changed while it was being read");
    }
    row_count_ = rows_.profile.row_count();
    if (has_key()) {
      LAKECURVE_RETURN_IF_ERROR(SplitLargeBuckets(pass, *result_.key, budget_.max_bucket_bytes(),
                                                  *store_, rows_.buckets));
    }
    result_.spilled_bytes += store_->spilled_bytes();
    SortedStream sorted(Buckets(), 1, job_);
    LAKECURVE_ASSIGN_OR_RETURN(format_, plan_.format.SuitedTo(sorted, row_count_, RowGroupRows()));
    return absl::OkStatus();
  }

  ByteProfile Scaled(double ratio) const {
    ByteProfile whole;
    whole.Append(row_count_, ratio * rows_.profile.bytes());
    return rows_.profile.ScaledTo(whole);
  }

  // Sorted rows compress unlike the input, so a few runs of them are encoded as a trial.
  absl::StatusOr<ByteProfile> EstimateSizes() {
    constexpr uint64_t kMaxTrials = 16;
    constexpr uint64_t kMinTrialRows = 1 << 15;
    const double guess = stored_row_bytes_ * row_count_;
    const bool fills_row_groups = options_.row_group_bytes > 0 && guess > options_.row_group_bytes;
    if (guess < 0.75 * options_.cuts.target_file_bytes() && !fills_row_groups) {
      return Scaled(guess / rows_.profile.bytes());
    }

    const LayoutOptions layout = Layout();
    const uint64_t spare_rows = std::max(row_count_ / 16, kMinTrialRows);
    const uint64_t rows =
        std::min({layout.max_row_group_rows, row_count_ / layout.file_count, spare_rows});
    std::vector<uint64_t> begins(std::min({spare_rows / rows, row_count_ / rows, kMaxTrials}));
    const uint64_t stretch = row_count_ / begins.size();
    for (size_t i = 0; i < begins.size(); ++i) begins[i] = i * stretch + (stretch - rows) / 2;
    job_.StartStage("measuring", begins.size() * rows);
    LAKECURVE_ASSIGN_OR_RETURN(const std::vector<uint64_t> sizes,
                               MeasureFiles(MakeWritePass(begins.size()), begins, rows));
    ByteProfile measured;
    for (size_t i = 0; i < begins.size(); ++i) {
      const uint64_t end = i + 1 == begins.size() ? row_count_ : (i + 1) * stretch;
      const double ratio = sizes[i] / rows_.profile.Bytes(begins[i], begins[i] + rows);
      measured.Append(end - i * stretch, ratio * rows_.profile.Bytes(i * stretch, end));
    }
    return rows_.profile.ScaledTo(measured);
  }

  absl::Status Write(CutPositions cuts) {
    if (!has_row_group_limit()) LimitRowGroupBytes(rows_.profile, 2 * kRowGroupBytes, cuts);
    job_.StartStage("writing", row_count_);
    LAKECURVE_ASSIGN_OR_RETURN(result_.files,
                               output_.Write(MakeWritePass(cuts.file_ends.size()), cuts));
    return absl::OkStatus();
  }

  const RewritePlan& plan_;
  const parquet::RewriteOptions& options_;
  const RewriteTask& task_;
  Job& job_;
  const Budget budget_;
  const SizeTarget target_;

  uint32_t file_count_;          // 0 to cut by size.
  uint64_t row_count_;           // 0 until it is known.
  double row_bytes_ = 0;         // In memory.
  double stored_row_bytes_ = 0;  // On disk; the latest estimate.
  uint32_t fitted_file_count_ = 0;
  std::optional<Edges> edges_;
  std::optional<RowStore> store_;
  Distribution rows_;
  FileFormat format_ = plan_.format;
  OutputFiles output_;
  parquet::RewriteResult result_;
};

}  // namespace

absl::StatusOr<parquet::RewriteResult> RunRewrite(const RewritePlan& plan, const RewriteTask& task,
                                                  Job& job) {
  if (task.source.split_count() > kMaxSplits) {
    return Invalid("the source has more than ", kMaxSplits, " splits");
  }
  return Rewriter(plan, task, job).Run();
}

}  // namespace lakecurve::internal
