#pragma once

/// A model as a value, and loading one from a file.

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <netbake/generator/error.hpp>
#include <netbake/generator/measures.hpp>
#include <netbake/generator/summary.hpp>

namespace netbake::generator::api {

// The plain values that the API shares with the rest of the generator.
using generator::baseline;
using generator::class_errors;
using generator::class_recall;
using generator::code_size;
using generator::column_summary;
using generator::error;
using generator::error_surface;
using generator::fact_list;
using generator::fault_tolerance;
using generator::layer_summary;
using generator::model_errors;
using generator::model_summary;
using generator::output_errors;
using generator::point;
using generator::relative_errors;
using generator::split_errors;

/// A network in the user's own units, which comes from `load` or `train`. It never changes, so copies are cheap and
/// several threads may use it at once.
class model {
public:
    const model_summary& summary() const;

    /// The rest is for netbake itself, which alone knows this type.
    struct contents;
    explicit model(std::shared_ptr<const contents> inside) : inside_(std::move(inside)) {}
    const contents& inside() const { return *inside_; }

private:
    std::shared_ptr<const contents> inside_;
};

struct load_options {
    std::vector<std::string> outputs{};  ///< the ones to keep, in this order; all where empty
};

/// The extension names the format: .json, .onnx, or MATLAB's .m or .mat.
model load(const std::filesystem::path& file, const load_options& options = {});

/// Gives the text for an option, and for its value unless that is empty.
using option_spelling = std::string (*)(std::string_view name, std::string_view value);

/// Messages mention an option as "`precision = f64`". A program that offers the options under other spellings, as the
/// command line does, says so once, before it calls anything else.
void set_option_spelling(option_spelling spelling);

}  // namespace netbake::generator::api
