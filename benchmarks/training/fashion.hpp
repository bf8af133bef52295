#pragma once

#include <string>

namespace netbake::benchmarks {

/// Ten epochs of adam on 784-128-10, in turn with PyTorch if `python` is an interpreter that has it.
void race_on_fashion_mnist(const std::string& folder, const std::string& python);

}  // namespace netbake::benchmarks
