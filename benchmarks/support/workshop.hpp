#pragma once

/// Compiles each contender for each shape into a shared library, with the flags under test.

#include <filesystem>
#include <string>

#include "support/cases.hpp"

namespace netbake::benchmarks {

struct toolchain {
    std::string compiler = "c++";
    std::string flags = "-O3 -march=native";
    generator::precision number_type = generator::precision::f32;
};

struct recipe {
    std::string name;
    std::filesystem::path source;
    std::string flags{};
    std::string libraries{};
};

/// Keeps what it has built, so that a second run compiles only what changed.
class workshop {
public:
    workshop(const std::filesystem::path& root, toolchain tools);

    /// The folder that holds a case's files, which is also on its contenders' include path.
    std::filesystem::path folder_of(const network_case& subject) const;

    /// Leaves a file alone if it already has this text.
    void provide(const network_case& subject, const std::string& file, const std::string& text) const;

    void order(const network_case& subject, const recipe& contender);
    void build() const;

    /// A function or constant with C linkage in a contender that has been built.
    template <class T>
    T* find(const network_case& subject, const recipe& source, const char* symbol) const {
        return reinterpret_cast<T*>(address_of(subject, source, symbol));
    }

private:
    void* address_of(const network_case& subject, const recipe& source, const char* symbol) const;

    toolchain tools_;
    std::filesystem::path folder_;
    std::string rules_;
};

}  // namespace netbake::benchmarks
