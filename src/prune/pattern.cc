#include "prune/pattern.h"

#include <optional>

#include "base/utf8.h"
#include "prune/shorten.h"

namespace lakecurve::internal {

Pattern::Pattern(std::string_view text, std::string_view escape) {
  for (size_t i = 0; i < text.size(); ++i) {
    const bool escaped = escape.size() == 1 && text[i] == escape[0] && i + 1 < text.size();
    if (escaped) ++i;
    if (!escaped && text[i] == '%') {
      if (rest_.empty() || rest_.back() != kAnyText) rest_.push_back(kAnyText);
    } else if (!escaped && text[i] == '_') {
      rest_.push_back(kAnyCharacter);
    } else if (rest_.empty()) {
      prefix_ += text[i];
    } else {
      rest_.push_back(static_cast<uint8_t>(text[i]));
    }
  }
}

// On a mismatch only the last % need take more, so no pattern takes exponential time.
bool Pattern::Matches(std::string_view value) const {
  if (!value.starts_with(prefix_)) return false;
  value.remove_prefix(prefix_.size());
  size_t next = 0;
  size_t retry_next = 0;  // Just after the last %, or 0 if there has been none.
  std::string_view retry_value;
  while (!value.empty()) {
    const bool more = next < rest_.size();
    if (more && rest_[next] == kAnyText) {
      retry_next = ++next;
      retry_value = value;
    } else if (more && rest_[next] == kAnyCharacter) {
      value.remove_prefix(FirstCharacter(value).size);
      ++next;
    } else if (more && rest_[next] == static_cast<uint8_t>(value[0])) {
      value.remove_prefix(1);
      ++next;
    } else if (retry_next > 0) {
      retry_value.remove_prefix(FirstCharacter(retry_value).size);
      value = retry_value;
      next = retry_next;
    } else {
      return false;
    }
  }
  return next == rest_.size() || (next + 1 == rest_.size() && rest_[next] == kAnyText);
}

Interval Pattern::Range() const {
  const Value begin = Value::Bytes(prefix_);
  if (rest_.empty()) return {begin, Successor(Type::kBinary, begin)};
  const std::optional<std::string> end = ShortenMax(Type::kBinary, prefix_ + '\0', prefix_.size());
  return {begin, end ? Value::Bytes(*end) : BeyondAllValues()};
}

bool Pattern::FillsRange() const {
  return rest_.empty() || (rest_.size() == 1 && rest_[0] == kAnyText);
}

}  // namespace lakecurve::internal
