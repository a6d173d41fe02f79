#include "base/utf8.h"

#include <bit>
#include <cstdint>

namespace lakecurve::internal {
namespace {

constexpr size_t EncodedSize(char32_t code) {
  return 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
}

}  // namespace

Character FirstCharacter(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return {lead, 1, true};

  const Character invalid{lead, 1, false};
  const size_t size = std::countl_one(lead);
  if (size < 2 || size > 4 || size > text.size()) return invalid;
  char32_t code = lead & (0x7f >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if ((byte & 0xc0) != 0x80) return invalid;
    code = code << 6 | (byte & 0x3f);
  }
  if (EncodedSize(code) != size || code > kMaxCodePoint || IsSurrogate(code)) return invalid;
  return {code, size, true};
}

void AppendCharacter(char32_t code, std::string& out) {
  const size_t size = EncodedSize(code);
  const unsigned lead = size == 1 ? 0 : 0xff00 >> size;
  out += static_cast<char>(lead | code >> 6 * (size - 1));
  for (size_t left = size - 1; left > 0; --left) {
    out += static_cast<char>(0x80 | (code >> 6 * (left - 1) & 0x3f));
  }
}

bool IsValidUtf8(std::string_view text) {
  while (!text.empty()) {
    const Character character = FirstCharacter(text);
    if (!character.valid) return false;
    text.remove_prefix(character.size);
  }
  return true;
}

}  // namespace lakecurve::internal
