#include "support/workshop.hpp"

#include <algorithm>
#include <cstdlib>

#include <dlfcn.h>

#include <fmt/format.h>

#include "model/names.hpp"
#include "source/header.hpp"
#include "support/output_files.hpp"
#include "support/read_file.hpp"

namespace netbake::benchmarks {

using namespace generator;
namespace fs = std::filesystem;

namespace {

/// Linking apart from compiling keeps a contender's -ffast-math from changing the whole process's arithmetic.
constexpr std::string_view ninja_rules = R"(rule compile
  command = {0} -std=c++20 -DNDEBUG -w -fPIC -fvisibility=hidden {1} {2} $flags -MD -MF $out.d -c $in -o $out
  depfile = $out.d
  description = $out
rule link
  command = {0} -shared $in $libraries -o $out
  description = $out
)";

void write_if_changed(const fs::path& file, const std::string& text) {
    fs::create_directories(file.parent_path());
    if (fs::exists(file) && fs::file_size(file) == text.size() && read_file(file, text.size()) == text) return;
    write_files(std::array{output_file{file, text}});
}

std::string plain_name(std::string text) {
    std::ranges::replace_if(text, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    return text;
}

}  // namespace

workshop::workshop(const fs::path& root, toolchain tools)
    : tools_(std::move(tools)),
      folder_(fs::absolute(root) / plain_name(fmt::format("{} {} {}", tools_.compiler, tools_.flags,
                                                          name_in(precision_names, tools_.number_type)))),
      rules_(fmt::format(ninja_rules, tools_.compiler, tools_.flags, NETBAKE_CONTENDER_INCLUDES)) {}

fs::path workshop::folder_of(const network_case& subject) const { return folder_ / plain_name(subject.shape); }

void workshop::provide(const network_case& subject, const std::string& file, const std::string& text) const {
    write_if_changed(folder_of(subject) / file, text);
}

void workshop::order(const network_case& subject, const recipe& contender) {
    std::string layers;
    for (const layer_shape& layer : subject.stack.layers) {
        layers += fmt::format("{{{},{},netbake::activation::{}}},", layer.inputs, layer.neurons,
                              generator::facts_of(layer.function).identifier);
    }
    std::string source;
    for (const char c : fs::absolute(contender.source).string()) source += c == ' ' ? "$ " : std::string(1, c);
    rules_ += fmt::format(
        "build {0}/{1}.o: compile {2}\n  flags = -I{0} -DSCALAR={3} '-DLAYERS={4}' {5}\n"
        "build {0}/{1}.so: link {0}/{1}.o\n  libraries = {6}\n",
        plain_name(subject.shape), plain_name(contender.name), source,
        tools_.number_type == precision::f32 ? "float" : "double", layers, contender.flags, contender.libraries);
}

void workshop::build() const {
    write_if_changed(folder_ / "build.ninja", rules_);
    if (std::system(fmt::format("ninja --quiet -C '{}' >&2", folder_.string()).c_str()) != 0) {
        throw error("a contender did not compile");
    }
}

void* workshop::address_of(const network_case& subject, const recipe& source, const char* symbol) const {
    const fs::path file = folder_of(subject) / (plain_name(source.name) + ".so");
    void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* const address = library == nullptr ? nullptr : dlsym(library, symbol);
    if (address == nullptr) throw error(dlerror());
    return address;
}

}  // namespace netbake::benchmarks
