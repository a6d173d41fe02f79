#include "column/value.h"

#include <cmath>

#include "column/ordinal.h"
#include "gmock/gmock.h"

namespace lakecurve::internal {
namespace {

Value Signed(int64_t number) { return Value::Ordinal(SignedOrdinal(number)); }
Value Float(double number) { return Value::Ordinal(DoubleOrdinal(number)); }

TEST(CanHold, EndsWhereTheTypeDoes) {
  const struct {
    Type type;
    Value inside;
    Value outside;
  } cases[] = {
      {Type::kBool, Value::Ordinal(1), Value::Ordinal(2)},
      {Type::kInt8, Signed(127), Signed(128)},
      {Type::kInt8, Signed(-128), Signed(-129)},
      {Type::kUint16, Value::Ordinal(65535), Value::Ordinal(65536)},
      {Type::kDate32, Signed(INT32_MIN), Signed(int64_t{INT32_MIN} - 1)},
      {Type::kFloat16, Float(65504), Float(65505)},
      {Type::kFloat32, Float(0.5), Float(0.1)},
      {Type::kFloat64, Float(NAN), Value::Ordinal(kNanOrdinal + 1)},
      {Type::FixedBinary(2), Value::Bytes("ab"), Value::Bytes("abc")},
  };
  for (const auto& [type, inside, outside] : cases) {
    EXPECT_TRUE(CanHold(type, inside)) << type.ToString();
    EXPECT_FALSE(CanHold(type, outside)) << type.ToString();
  }
  EXPECT_TRUE(CanHold(Type::kString, Value::Bytes("")));
  EXPECT_FALSE(CanHold(Type::kNull, Value::Ordinal(0)));
}

}  // namespace
}  // namespace lakecurve::internal
