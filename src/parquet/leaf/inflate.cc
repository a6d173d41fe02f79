#include "parquet/leaf/inflate.h"

#include <algorithm>
#include <cstring>

#include "arrow/util/compression.h"
#include "parquet/exception.h"

namespace lakecurve::internal {
namespace {

using arrow::Compression;

// Snappy's compressors refer no further back, though its format may.
constexpr size_t kWindowBytes = 64 << 10;
constexpr size_t kFlushBytes = 256 << 10;

[[noreturn]] void ThrowDamaged() {
  throw ::parquet::ParquetException("a page cannot be decompressed; the file is damaged");
}

class Input {
 public:
  explicit Input(absl::FunctionRef<std::string_view()> next) : next_(next) {}

  // Empty at the end.
  std::string_view Peek() { return part_.empty() ? part_ = next_() : part_; }

  // From 1 to `max_bytes` bytes.
  std::string_view Take(size_t max_bytes) {
    if (Peek().empty()) ThrowDamaged();
    const std::string_view taken = part_.substr(0, max_bytes);
    part_.remove_prefix(taken.size());
    return taken;
  }

  uint32_t LittleEndian(size_t width) {
    uint32_t value = 0;
    for (size_t i = 0; i < width; ++i) value |= uint32_t{static_cast<uint8_t>(Take(1)[0])} << 8 * i;
    return value;
  }

 private:
  absl::FunctionRef<std::string_view()> next_;
  std::string_view part_;
};

class Output {
 public:
  Output(SpoolFile& file, uint64_t size) : file_(file), begin_(file.size()), end_(begin_ + size) {}

  void Append(std::string_view bytes) { std::ranges::copy(bytes, Extend(bytes.size())); }

  // Appends `length` bytes from `distance` before the end, which may overlap them.
  void Repeat(size_t distance, size_t length) {
    if (distance == 0 || distance > size() - begin_) ThrowDamaged();
    char* out = Extend(length);
    if (const size_t held = out - tail_.data(); distance > held) {
      const size_t flushed = std::min(length, distance - held);
      file_.Read(file_.size() - (distance - held), {out, flushed});
      out += flushed;
      length -= flushed;
    }
    for (; length > 0; --length, ++out) *out = *(out - distance);
  }

  void Finish() {
    if (size() != end_) ThrowDamaged();
    file_.Append({tail_.data(), tail_.size()});
  }

 private:
  uint64_t size() const { return file_.size() + tail_.size(); }

  char* Extend(size_t count) {
    if (size() + count > end_) ThrowDamaged();
    if (tail_.size() > kFlushBytes + kWindowBytes) {
      const size_t flushed = tail_.size() - kWindowBytes;
      file_.Append({tail_.data(), flushed});
      std::memcpy(tail_.data(), tail_.data() + flushed, kWindowBytes);
      tail_.Truncate(kWindowBytes);
    }
    return tail_.Extend(count);
  }

  SpoolFile& file_;
  uint64_t begin_;
  uint64_t end_;
  Bytes tail_;  // What follows the file's bytes.
};

// Snappy's library decompresses only into memory. The format is a length as a varint, and then
// elements whose kind is in the low two bits of their first byte.
void InflateSnappy(Input& in, Output& out) {
  while (in.LittleEndian(1) >= 0x80) {
  }
  while (!in.Peek().empty()) {
    const uint32_t tag = in.LittleEndian(1);
    const uint32_t kind = tag & 3;
    const uint32_t high = tag >> 2;
    if (kind == 0) {  // A literal. Lengths past 60 follow in 1 to 4 bytes.
      for (uint64_t left = (high < 60 ? high : in.LittleEndian(high - 59)) + uint64_t{1};
           left > 0;) {
        const std::string_view part = in.Take(left);
        out.Append(part);
        left -= part.size();
      }
    } else if (kind == 1) {  // A copy of 4 to 11 bytes, with an 11-bit distance.
      out.Repeat((high >> 3) << 8 | in.LittleEndian(1), (high & 7) + 4);
    } else {  // A copy of 1 to 64 bytes, with a distance of 2 or 4 bytes.
      out.Repeat(in.LittleEndian(kind == 2 ? 2 : 4), high + 1);
    }
  }
}

void InflateStream(Compression::type codec, Input& in, Output& out) {
  PARQUET_ASSIGN_OR_THROW(const auto library, arrow::util::Codec::Create(codec));
  PARQUET_ASSIGN_OR_THROW(const auto stream, library->MakeDecompressor());
  Bytes room;
  room.Extend(kFlushBytes);
  while (!stream->IsFinished() || !in.Peek().empty()) {
    if (stream->IsFinished()) PARQUET_THROW_NOT_OK(stream->Reset());  // Frames may be joined.
    const std::string_view part = in.Peek();
    PARQUET_ASSIGN_OR_THROW(
        const auto done,
        stream->Decompress(std::ssize(part), reinterpret_cast<const uint8_t*>(part.data()),
                           kFlushBytes, reinterpret_cast<uint8_t*>(room.data())));
    if (done.bytes_read == 0 && done.bytes_written == 0) ThrowDamaged();
    if (done.bytes_read > 0) in.Take(done.bytes_read);
    out.Append({room.data(), static_cast<size_t>(done.bytes_written)});
  }
}

}  // namespace

bool CanInflate(Compression::type codec) {
  return codec == Compression::UNCOMPRESSED || codec == Compression::SNAPPY ||
         codec == Compression::ZSTD || codec == Compression::GZIP || codec == Compression::BROTLI;
}

void Inflate(Compression::type codec, absl::FunctionRef<std::string_view()> next, uint64_t size,
             SpoolFile& out) {
  Input in(next);
  Output output(out, size);
  if (codec == Compression::UNCOMPRESSED) {
    while (!in.Peek().empty()) output.Append(in.Take(SIZE_MAX));
  } else if (codec == Compression::SNAPPY) {
    InflateSnappy(in, output);
  } else {
    InflateStream(codec, in, output);
  }
  output.Finish();
}

}  // namespace lakecurve::internal
