#pragma once

/// The types that the values of an ONNX tensor may have. The reader keeps every number as a double, whatever its type.

#include <cstddef>
#include <cstdint>

namespace netbake::generator::importing {

/// Numbered as TensorProto.DataType is in onnx.proto.
enum class element_type {
    float32 = 1,
    uint8 = 2,
    int8 = 3,
    uint16 = 4,
    int16 = 5,
    int32 = 6,
    int64 = 7,
    text = 8,
    boolean = 9,
    float16 = 10,
    float64 = 11,
    uint32 = 12,
    uint64 = 13,
    bfloat16 = 16
};

/// The type that a file means by this number. Refuses the others: complex numbers, and those of less than a byte.
element_type element_type_numbered(std::int64_t number);

bool is_real(element_type type);
bool is_signed_integer(element_type type);

/// The size of one stored number.
std::size_t bytes_of(element_type type);

/// What a cast to the type makes of the number. Refuses one that an integer type cannot hold.
double converted(double number, element_type type);

}  // namespace netbake::generator::importing
