#include "parquet/store/streams.h"

#include <algorithm>
#include <utility>

#include "arrow/buffer.h"
#include "arrow/io/interfaces.h"
#include "parquet/run/errors.h"

namespace lakecurve::internal {
namespace {

class ReaderFile final : public arrow::io::RandomAccessFile {
 public:
  ReaderFile(parquet::Store::Reader read, uint64_t size_bytes)
      : read_(std::move(read)), size_(static_cast<int64_t>(size_bytes)) {}

  arrow::Result<int64_t> ReadAt(int64_t offset, int64_t size, bool allow_short_read,
                                void* out) override {
    ARROW_ASSIGN_OR_RAISE(size, SizeOfRead(offset, size, allow_short_read));
    if (size > 0)
      ARROW_RETURN_NOT_OK(ToArrow(read_(offset, {static_cast<char*>(out), size_t(size)})));
    return size;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(int64_t offset, int64_t size,
                                                       bool allow_short_read) override {
    ARROW_ASSIGN_OR_RAISE(size, SizeOfRead(offset, size, allow_short_read));
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> bytes, arrow::AllocateBuffer(size));
    ARROW_RETURN_NOT_OK(ReadAt(offset, size, allow_short_read, bytes->mutable_data()));
    return bytes;
  }

  arrow::Result<int64_t> Read(int64_t size, void* out) override {
    ARROW_ASSIGN_OR_RAISE(size, ReadAt(position_, size, /*allow_short_read=*/true, out));
    position_ += size;
    return size;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t size) override {
    ARROW_ASSIGN_OR_RAISE(auto bytes, ReadAt(position_, size, /*allow_short_read=*/true));
    position_ += bytes->size();
    return bytes;
  }

  arrow::Status Seek(int64_t position) override {
    position_ = position;
    return arrow::Status::OK();
  }

  arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Result<int64_t> GetSize() override { return size_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  arrow::Result<int64_t> SizeOfRead(int64_t offset, int64_t size, bool allow_short_read) const {
    if (offset < 0 || size < 0 || offset > size_ || (!allow_short_read && size > size_ - offset)) {
      return arrow::Status::Invalid("the file is damaged: it points past its end");
    }
    return std::min(size, size_ - offset);
  }

  const parquet::Store::Reader read_;
  const int64_t size_;
  int64_t position_ = 0;
};

class SinkStream final : public arrow::io::OutputStream {
 public:
  explicit SinkStream(std::shared_ptr<parquet::Store::Sink> sink) : sink_(std::move(sink)) {}

  arrow::Status Write(const void* bytes, int64_t size) override {
    if (closed()) return arrow::Status::Invalid("the file is closed");
    position_ += size;
    return ToArrow(sink_->Write({static_cast<const char*>(bytes), static_cast<size_t>(size)}));
  }

  arrow::Status Close() override {
    sink_.reset();
    return arrow::Status::OK();
  }

  arrow::Result<int64_t> Tell() const override { return position_; }
  bool closed() const override { return sink_ == nullptr; }

 private:
  std::shared_ptr<parquet::Store::Sink> sink_;
  int64_t position_ = 0;
};

}  // namespace

std::shared_ptr<arrow::io::RandomAccessFile> AsArrowFile(parquet::Store::Reader read,
                                                         uint64_t size_bytes) {
  return std::make_shared<ReaderFile>(std::move(read), size_bytes);
}

std::shared_ptr<arrow::io::OutputStream> AsArrowStream(std::shared_ptr<parquet::Store::Sink> sink) {
  return std::make_shared<SinkStream>(std::move(sink));
}

}  // namespace lakecurve::internal
