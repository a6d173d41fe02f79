#include "column/writer.h"

#include <cstring>

namespace lakecurve::internal {

void ColumnWriter::Reserve(size_t row_count, size_t text_bytes) {
  if (column_.type_.is_variable_width()) column_.offsets_.reserve(row_count + 1);
  column_.bytes_.reserve((row_count * column_.type_.byte_width() + text_bytes + 7) / 8);
}

std::span<char> ColumnWriter::DraftFixed(size_t row_count) {
  const size_t width = column_.type_.byte_width();
  return Grow(column_.size_ * width, (column_.size_ + row_count) * width, 0);
}

std::span<char> ColumnWriter::DraftTexts(std::span<const std::string_view> texts, size_t spill) {
  column_.offsets_.resize(column_.size_ + texts.size() + 1);
  Column::Word* offset = &column_.offsets_[column_.size_];
  const size_t begin = offset->bits;
  size_t end = begin;
#pragma GCC unroll 4
  for (const std::string_view text : texts) (++offset)->bits = end += text.size();
  return Grow(begin, end, spill);
}

void ColumnWriter::Commit(size_t row_count, const uint8_t* nulls) {
  if (nulls != nullptr || !column_.is_null_.empty())
    column_.is_null_.resize(column_.size_ + row_count);
  if (nulls != nullptr) std::memcpy(&column_.is_null_[column_.size_], nulls, row_count);
  column_.size_ += row_count;
}

std::span<char> ColumnWriter::Grow(size_t begin, size_t end, size_t spill) {
  column_.bytes_.resize((end + spill + 7) / 8);
  return {reinterpret_cast<char*>(column_.bytes_.data()) + begin, end - begin};
}

}  // namespace lakecurve::internal
