#pragma once

/// Times adam on a network that is large for netbake: 784-128-10 on the images of Fashion-MNIST (Zalando Research).

#include <string>

namespace netbake::benchmarks {

/// Prints a table for ten epochs, in turn with PyTorch unless `python` is empty.
/// `folder` holds the data set's four .gz files, and `python` is an interpreter that has PyTorch.
void race_on_fashion_mnist(const std::string& folder, const std::string& python);

}  // namespace netbake::benchmarks
