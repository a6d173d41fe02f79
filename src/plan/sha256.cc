#include "plan/sha256.h"

#include <array>
#include <bit>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "base/bytes.h"
#include "base/equal_parts.h"

namespace lakecurve::internal {
namespace {

using State = std::array<uint32_t, 8>;

constexpr size_t kChunkBytes = 64;

// The fractions of the square roots, and of the cube roots, of the first primes.
constexpr State kFirstState = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                               0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
constexpr uint32_t kRoundConstants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

void Compress(const char* chunk, State& state) {
  using std::rotr;
  uint32_t w[64];
  for (size_t t = 0; t < 16; ++t) w[t] = __builtin_bswap32(Load<uint32_t>(chunk, t));
  for (size_t t = 16; t < 64; ++t) {
    w[t] = w[t - 16] + (rotr(w[t - 15], 7) ^ rotr(w[t - 15], 18) ^ (w[t - 15] >> 3)) + w[t - 7] +
           (rotr(w[t - 2], 17) ^ rotr(w[t - 2], 19) ^ (w[t - 2] >> 10));
  }
  State next = state;
  for (size_t t = 0; t < 64; ++t) {
    const auto [a, b, c, d, e, f, g, h] = next;
    const uint32_t t1 = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) +
                        kRoundConstants[t] + w[t];
    const uint32_t t2 = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    next = {t1 + t2, a, b, c, d + t1, e, f, g};
  }
  for (size_t i = 0; i < state.size(); ++i) state[i] += next[i];
}

}  // namespace

std::string Sha256Hex(std::string_view bytes) {
  // A one bit, zeros, and the length in bits end the last chunk.
  std::string padded = std::string(bytes) + '\x80';
  padded.resize(PartsNeeded(padded.size() + 8, kChunkBytes) * kChunkBytes);
  StoreBigEndian(8 * bytes.size(), 8, &padded[padded.size() - 8]);

  State state = kFirstState;
  for (size_t at = 0; at < padded.size(); at += kChunkBytes) Compress(&padded[at], state);
  std::string digits;
  for (const uint32_t word : state) absl::StrAppend(&digits, absl::Hex(word, absl::kZeroPad8));
  return digits;
}

}  // namespace lakecurve::internal
