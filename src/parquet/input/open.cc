#include "parquet/input/open.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "arrow/buffer.h"
#include "arrow/filesystem/filesystem.h"
#include "arrow/io/interfaces.h"
#include "base/status.h"
#include "parquet/run/errors.h"

namespace lakecurve::internal {
namespace {

// Pages are read one at a time, so that memory does not grow with the size of a row group.
constexpr int64_t kReadBufferBytes = 32 << 10;

absl::StatusOr<std::string> ReadPart(arrow::io::RandomAccessFile& file, int64_t offset,
                                     int64_t size) {
  LAKECURVE_ASSIGN_OR_RETURN(const auto bytes, FromArrow(file.ReadAt(offset, size)));
  return bytes->ToString();
}

bool LooksLikeCsv(std::string_view path, std::string_view head) {
  if (path.ends_with(".csv") || path.ends_with(".tsv") || path.ends_with(".csv.gz")) return true;
  const bool is_text = std::ranges::none_of(head, [](unsigned char c) { return c < '\t'; });
  return is_text && !head.starts_with('{') && !head.starts_with('[') &&
         head.substr(0, head.find('\n')).find_first_of(",;\t|") != std::string_view::npos;
}

// Says why the file has no readable footer.
absl::Status Diagnose(const std::string& path, arrow::io::RandomAccessFile& file,
                      const absl::Status& error) {
  if (!absl::IsInvalidArgument(error)) return WithContext(Cat("cannot read ", path), error);
  LAKECURVE_ASSIGN_OR_RETURN(const int64_t size, FromArrow(file.GetSize()));
  if (size == 0) return Invalid(path, " is empty, so it is not a Parquet file");
  LAKECURVE_ASSIGN_OR_RETURN(const std::string head,
                             ReadPart(file, 0, std::min<int64_t>(size, 1024)));
  if (head.starts_with("PARE")) return Invalid(path, " is encrypted, which is not supported");
  if (head.starts_with("PAR1")) {
    LAKECURVE_ASSIGN_OR_RETURN(const std::string tail, ReadPart(file, size - 4, 4));
    if (size < 12 || tail != "PAR1") {
      return Invalid(path, " is truncated: it starts as a Parquet file but has no footer");
    }
    return Invalid(path, " has a damaged Parquet footer: ", error.message());
  }
  if (LooksLikeCsv(path, head)) {
    return Invalid(path, " is a CSV file, not Parquet. Convert it first, for example with: ",
                   "duckdb -c \"COPY (FROM 'data.csv') TO 'data.parquet'\"");
  }
  return Invalid(path, " is not a Parquet file");
}

}  // namespace

absl::StatusOr<std::unique_ptr<::parquet::ParquetFileReader>> OpenParquet(
    const parquet::Input& input, size_t file, std::shared_ptr<::parquet::FileMetaData> footer) {
  const std::string& path = input.files()[file].path;
  LAKECURVE_ASSIGN_OR_RETURN(const std::shared_ptr<arrow::io::RandomAccessFile> stream,
                             FromArrow(input.filesystem()->OpenInputFile(path)));
  ::parquet::ReaderProperties properties;
  properties.enable_buffered_stream();
  properties.set_buffer_size(kReadBufferBytes);
  properties.set_page_checksum_verification(true);
  auto reader = Catching([&]() -> absl::StatusOr<std::unique_ptr<::parquet::ParquetFileReader>> {
    return ::parquet::ParquetFileReader::Open(stream, properties, std::move(footer));
  });
  if (!reader.ok()) return Diagnose(path, *stream, reader.status());
  return reader;
}

}  // namespace lakecurve::internal
