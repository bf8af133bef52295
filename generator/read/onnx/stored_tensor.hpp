#pragma once

/// Decodes the tensors and attributes that a file stores, in each of the encodings of onnx.proto.

#include <filesystem>

#include "onnx/tensor.hpp"

namespace onnx {
class AttributeProto;
class TensorProto;
}  // namespace onnx

namespace netbake::generator::importing {

/// Checks the declared size against the data before it allocates. A side file must be inside `folder`.
tensor decode(const ::onnx::TensorProto& stored, const std::filesystem::path& folder);

/// A number or a string becomes a tensor of rank 0, and a list one of rank 1.
tensor decode(const ::onnx::AttributeProto& stored, const std::filesystem::path& folder);

}  // namespace netbake::generator::importing
