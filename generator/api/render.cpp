#include "render.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "code.hpp"
#include "model/names.hpp"
#include "model_file/json_writer.hpp"
#include "onnx_file/writer.hpp"
#include "report/report.hpp"
#include "report_content.hpp"
#include "results/summarise.hpp"
#include "source/header.hpp"
#include "support/error.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

namespace fs = std::filesystem;

std::string about(const fs::path& output, std::string_view text) {
    return fmt::format("{}: {}", output.string(), text);
}

/// Does some work for one output, and names that output if the work fails.
template <class Work>
auto for_output(const fs::path& output, const Work& work) {
    try {
        return work();
    } catch (const error& failure) {
        throw error(about(output, failure.what()), failure.hint());
    }
}

/// The language of a header that is printed from a program.
std::optional<language> language_of(const fs::path& output, const save_options& options) {
    const output_format format = format_of_output(output);
    if (format == output_format::c_header) return language::c;
    if (format == output_format::cpp_header && !options.trainable) return language::cpp;
    return std::nullopt;
}

std::string note_on_coarse_floats() {
    return "a float cannot tell this model's values apart, so it has doubles, as with " +
           option_text("precision", "f64");
}

/// A way to compute the outputs, with what it gives on each split.
struct measurement {
    row_function compute{};
    std::vector<evaluated_rows> splits{};  ///< kept only for a report
    std::vector<split_errors> errors{};
};

struct header_code {
    compiled_model compiled;
    measurement measured{};  ///< only where the code is an approximation
};

class renderer {
public:
    renderer(const model& given, std::span<const fs::path> outputs, const save_options& options, const evidence& known)
        : source_(given), outputs_(outputs), options_(options), known_(known) {}

    rendered_outputs run() {
        result_.computed_by = name_of_approximation(options_);
        settle_precision();
        named_ = with_target_names(source_, known_.data);
        compile_headers();
        state_figures();
        for (const fs::path& output : outputs_) {
            result_.files.push_back({output, for_output(output, [&] { return text_of(output); })});
        }
        return std::move(result_);
    }

private:
    bool is_approximate() const { return !result_.computed_by.empty(); }

    bool has_report() const { return std::ranges::count(outputs_, output_format::report, format_of_output) > 0; }

    /// One number type serves every output, so that a model file later gives the same header.
    void settle_precision() {
        const precision own = source_.default_precision;
        if (options_.number_type) {
            source_.default_precision = *options_.number_type;
        } else {
            source_.default_precision = default_precision_for(source_, options_.typical_inputs);
        }
        const bool was_widened = !options_.number_type && source_.default_precision != own;
        if (was_widened) result_.notes.push_back(note_on_coarse_floats());
        result_.number_type = source_.default_precision;
    }

    measurement measure(row_function compute) const {
        measurement measured{std::move(compute), splits_of(known_)};
        measured.errors = evaluate_splits(named_, measured.compute, measured.splits);
        if (!has_report()) measured.splits.clear();
        return measured;
    }

    /// Once for each language, however many headers there are.
    void compile_headers() {
        for (const fs::path& output : outputs_) {
            const std::optional<language> written_in = language_of(output, options_);
            if (!written_in || headers_.contains(*written_in)) continue;
            header_code code{
                for_output(output, [&] { return compile(source_, compile_options_for(*written_in, options_)); })};
            if (is_approximate()) code.measured = measure(as_function(code.compiled.predict));
            headers_.emplace(*written_in, std::move(code));
        }
    }

    /// The header that is furthest from the model on the data, if there is any header. It speaks for them all.
    const header_code* worst_header() const {
        const header_code* worst = nullptr;
        for (const auto& [written_in, code] : headers_) {
            if (worst == nullptr || code.compiled.error.on_data > worst->compiled.error.on_data) worst = &code;
        }
        return worst;
    }

    /// The errors of the precision that was asked for.
    measurement measure_as_asked() const {
        if (is_approximate()) {
            if (const header_code* const header = worst_header()) return header->measured;
            const bool has_use = known_.data != nullptr || has_report();
            return has_use ? measure(as_its_header(source_, options_)) : measurement{};
        }
        // Training has measured the model already, though only a report needs each row's outputs.
        if (known_.fit != nullptr && !has_report()) return {.errors = known_.fit->errors};
        if (known_.search != nullptr && !has_report()) return {.errors = known_.search->errors};
        return measure(as_function(source_));
    }

    void state_figures() {
        stated_ = measure_as_asked();
        if (known_.comes_from_training()) stated_.errors.back().baselines = baselines_for(named_, known_);
        result_.errors = stated_.errors;
        result_.summary = summarise(named_);
        result_.summary.training = record_beside(options_, source_.training, stated_.errors);

        // A missing figure compares as less than any number.
        deviation& largest = result_.largest_deviation;
        for (const auto& [written_in, code] : headers_) {
            largest.on_data = std::max(largest.on_data, code.compiled.error.on_data);
            largest.in_range = std::max(largest.in_range, code.compiled.error.in_range);
            result_.multiply_adds = std::max(result_.multiply_adds.value_or(0), code.compiled.cost.multiply_adds);
        }
    }

    std::string text_of(const fs::path& output) {
        switch (format_of_output(output)) {
        case output_format::model_file: return format_json_model(source_);
        case output_format::onnx: return format_onnx_model(source_, source_.default_precision);
        case output_format::report: return report_text();
        case output_format::picture: return main_picture(source_, known_);
        case output_format::cpp_header:
        case output_format::c_header: break;
        }
        return header_text(output);
    }

    std::string header_text(const fs::path& output) {
        const std::string name = model_identifier(options_.name.empty() ? output.stem().string() : options_.name);
        const header_identity identity{name, options_.origin.name, options_.origin.hash};
        const std::optional<language> written_in = language_of(output, options_);
        const std::string_view joint = written_in == language::c ? "_" : "::";
        result_.notes.push_back(about(output, fmt::format("call {}{}predict", name, joint)));
        if (!written_in) return write_trainable_header(source_, source_.default_precision, identity);

        const header_code& code = headers_.at(*written_in);
        for (const std::string& line : code.compiled.accuracy) result_.notes.push_back(about(output, line));
        model described = source_;
        described.training = record_beside(options_, source_.training, code.measured.errors);
        return write_header(described, code.compiled, identity);
    }

    std::string report_text() const {
        report_content content{.name = options_.name,
                               .summary = result_.summary,
                               .facts = cost_facts(),
                               .splits = stated_.splits,
                               .errors = stated_.errors,
                               .computed_by = result_.computed_by};
        complete_report(content, named_, stated_.compute, known_);
        return report_page(source_, content);
    }

    /// Of the header that speaks for the others, or else of the C++ header that the model would give.
    fact_list cost_facts() const {
        fact_list facts{{"parameters", std::to_string(result_.summary.parameters)}};
        try {
            const header_code* const header = worst_header();
            const footprint cost = header != nullptr
                                       ? header->compiled.cost
                                       : footprint_of(source_, compile_options_for(language::cpp, options_));
            const std::string_view number_type = options_.integers
                                                     ? name_in(integer_names, *options_.integers)
                                                     : name_in(precision_names, source_.default_precision);
            facts.emplace_back("multiply-adds", std::to_string(cost.multiply_adds));
            facts.emplace_back("flash",
                               fmt::format("{} of {} weights", counted(cost.weight_bytes, "byte"), number_type));
            facts.emplace_back("RAM",
                               fmt::format("at most {} of stack in predict", counted(cost.predict.most, "byte")));
        } catch (const error& failure) {
            // A model that cannot be baked at this precision is still worth a report.
            facts.emplace_back("footprint", failure.what());
        }
        return facts;
    }

    model source_;          ///< as it is saved
    model named_{graph{}};  ///< as it is measured
    std::span<const fs::path> outputs_;
    const save_options& options_;
    const evidence& known_;

    std::map<language, header_code> headers_;
    measurement stated_;
    rendered_outputs result_;
};

}  // namespace

rendered_outputs render(const model& source, std::span<const fs::path> outputs, const save_options& options,
                        const evidence& known) {
    return renderer(source, outputs, options, known).run();
}

}  // namespace netbake::generator
