/// The API's model value, and `load`.

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <utility>

#include <zlib.h>
#include <netbake/generator/model.hpp>

#include "arguments.hpp"
#include "results/summarise.hpp"
#include "support/option_names.hpp"
#include "support/read_file.hpp"

namespace netbake::generator::api {
namespace {

/// A pipe cannot be read a second time, so a model from one has no origin.
model_origin origin_of(const std::filesystem::path& file) {
    if (!std::filesystem::is_regular_file(file)) return {};
    const std::string bytes = read_file(file, std::numeric_limits<std::size_t>::max());
    const auto hash = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    return {file.filename().string(), static_cast<std::uint32_t>(hash)};
}

model::contents contents_of(generator::model source, model_origin origin) {
    model_summary summary = summarise(source);
    return {std::move(source), std::move(summary), std::move(origin), std::nullopt, true};
}

}  // namespace

const model_summary& model::summary() const { return inside_->summary; }

model wrap(generator::model source, model_origin origin) {
    return model(std::make_shared<model::contents>(contents_of(std::move(source), std::move(origin))));
}

model load(const std::filesystem::path& file, const load_options& options) {
    generator::model source = load_model(file, options.outputs);
    auto loaded = std::make_shared<model::contents>(contents_of(std::move(source), origin_of(file)));
    loaded->file = file;
    loaded->has_all_outputs = options.outputs.empty();
    return model(std::move(loaded));
}

void set_option_spelling(option_spelling spelling) { spell_options_with(spelling); }

}  // namespace netbake::generator::api
