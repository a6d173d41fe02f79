#include "parquet/footer/read_footer.h"

#include <algorithm>

#include "absl/numeric/int128.h"
#include "base/bytes.h"
#include "base/status.h"
#include "parquet/leaf/leaf_type.h"
#include "parquet/run/errors.h"

namespace lakecurve::internal {
namespace {

namespace pq = ::parquet;

// A file starts with the magic, and ends with its footer, the footer's length and the magic.
constexpr std::string_view kMagic = "PAR1";
constexpr size_t kTrailerBytes = sizeof(uint32_t) + kMagic.size();

absl::StatusOr<std::string> ReadPart(const parquet::Store::Reader& read, uint64_t offset,
                                     size_t size) {
  std::string bytes(size, '\0');
  LAKECURVE_RETURN_IF_ERROR(read(offset, bytes));
  return bytes;
}

bool LooksLikeCsv(std::string_view path, std::string_view head) {
  if (path.ends_with(".csv") || path.ends_with(".tsv") || path.ends_with(".csv.gz")) return true;
  const bool is_text = std::ranges::none_of(head, [](unsigned char c) { return c < '\t'; });
  return is_text && !head.starts_with('{') && !head.starts_with('[') &&
         head.substr(0, head.find('\n')).find_first_of(",;\t|") != std::string_view::npos;
}

// Says why the file does not end as Parquet does.
absl::Status Diagnose(const parquet::Store::Reader& read, const parquet::StoredFile& file) {
  const std::string& path = file.path;
  LAKECURVE_ASSIGN_OR_RETURN(const std::string head,
                             ReadPart(read, 0, std::min<uint64_t>(file.size_bytes, 1024)));
  if (head.starts_with("PARE")) return Invalid(path, " is encrypted, which is not supported");
  if (head.starts_with(kMagic)) {
    return Invalid(path, " is truncated: it starts as a Parquet file but has no footer");
  }
  if (LooksLikeCsv(path, head)) {
    return Invalid(path, " is a CSV file, not Parquet. Convert it first, for example with: ",
                   "duckdb -c \"COPY (FROM 'data.csv') TO 'data.parquet'\"");
  }
  return Invalid(path, " is not a Parquet file");
}

absl::Status Damaged(const std::string& path, std::string_view how) {
  return Invalid(path, " has a damaged Parquet footer: ", how);
}

absl::Status Check(const pq::FileMetaData& footer) {
  if (footer.is_encryption_algorithm_set()) return Invalid("encrypted files are not supported");
  absl::int128 total = 0;
  for (int index = 0; index < footer.num_row_groups(); ++index) {
    const auto row_group = footer.RowGroup(index);
    const int64_t rows = row_group->num_rows();
    if (rows < 0) return Invalid("the footer is damaged: it gives a negative row count");
    total += rows;
    for (int i = 0; i < footer.num_columns(); ++i) {
      const pq::ColumnDescriptor& leaf = *footer.schema()->Column(i);
      const auto chunk = row_group->ColumnChunk(i);
      if (!chunk->file_path().empty()) return Invalid("its columns are stored in other files");
      const int64_t values = chunk->num_values();
      if (leaf.max_repetition_level() > 0 || values == rows) continue;
      return Invalid("the footer is damaged: a row group has ", rows, " rows, but ", values,
                     " of column ", LeafName(leaf));
    }
  }
  if (total == footer.num_rows()) return absl::OkStatus();
  return Invalid("the footer is damaged: it says ", footer.num_rows(),
                 " rows, but its row groups hold ", static_cast<int64_t>(total));
}

}  // namespace

absl::StatusOr<std::string> ReadFooter(const parquet::Store::Reader& read,
                                       const parquet::StoredFile& file) {
  const uint64_t size = file.size_bytes;
  if (size == 0) return Invalid(file.path, " is empty, so it is not a Parquet file");
  const uint64_t tail_bytes = std::min(size, kTailBytes);
  LAKECURVE_ASSIGN_OR_RETURN(std::string tail, ReadPart(read, size - tail_bytes, tail_bytes));
  if (size < kMagic.size() + kTrailerBytes || !tail.ends_with(kMagic)) return Diagnose(read, file);

  const uint64_t length = Load<uint32_t>(tail.data() + tail.size() - kTrailerBytes);
  if (length > size - kTrailerBytes) return Damaged(file.path, "it is longer than the file");
  tail.resize(tail.size() - kTrailerBytes);
  if (length <= tail.size()) return tail.substr(tail.size() - length);
  LAKECURVE_ASSIGN_OR_RETURN(const std::string rest,
                             ReadPart(read, size - kTrailerBytes - length, length - tail.size()));
  return rest + tail;
}

absl::StatusOr<std::shared_ptr<pq::FileMetaData>> ParseFooter(std::string_view footer,
                                                              const std::string& path) {
  auto parsed = Catching([&]() -> absl::StatusOr<std::shared_ptr<pq::FileMetaData>> {
    return pq::FileMetaData::Make(footer.data(), std::ssize(footer));
  });
  if (!parsed.ok()) return Damaged(path, ToStd(parsed.status().message()));
  LAKECURVE_RETURN_IF_ERROR(WithContext(path, Catching([&] { return Check(**parsed); })));
  return parsed;
}

}  // namespace lakecurve::internal
