#include <cassert>

#include "lakecurve/key/key.h"

namespace lakecurve {

std::string GeohashText(uint64_t key, int key_bits) {
  assert(key_bits >= 0 && key_bits <= 64);
  std::string text;
  for (int shift = key_bits - 5; shift >= 0; shift -= 5) {
    text += "0123456789bcdefghjkmnpqrstuvwxyz"[(key >> shift) & 31];
  }
  return text;
}

}  // namespace lakecurve
