#include "report/report.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <netbake/generator/text.hpp>

#include "report/confusion_matrix.hpp"
#include "report/fault_plots.hpp"
#include "report/influence_plots.hpp"
#include "report/markup.hpp"
#include "report/network_diagram.hpp"
#include "report/prediction_plots.hpp"
#include "report/surface.hpp"
#include "report/training_plots.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"
#include "text/templates.hpp"

namespace netbake::generator {
namespace {

// These keep a page small whatever a model file holds. The longest table of faults, with 1024 neurons, fits.
constexpr std::size_t most_table_rows = 1100;
constexpr std::size_t most_facts = 40;
constexpr std::size_t most_error_tables = 24;
constexpr std::size_t name_letters = 40;
constexpr std::size_t paragraph_letters = 600;

std::string html_text(std::string_view text, std::size_t letters) { return escaped(shortened(text, letters)); }

std::string html_page(std::string_view title, std::string body) {
    return fill_template("page.html.in", {{"title", html_text(title, most_name_letters)}, {"body", std::move(body)}});
}

std::string html_paragraph(std::string_view text) {
    if (text.empty()) return {};
    return fmt::format("<p>{}</p>\n", html_text(text, paragraph_letters));
}

std::string html_row(const std::vector<std::string>& cells, std::string_view tag) {
    std::string html = "<tr>";
    for (const std::string& cell : cells) {
        const std::string text = cell == "R^2" ? "R²" : html_text(cell, most_name_letters);
        html += fmt::format("<{0}>{1}</{0}>", tag, text);
    }
    return html + "</tr>\n";
}

std::string html_table(const text_table& table) {
    const std::size_t shown = std::min(table.size(), most_table_rows);
    std::string html = "<table>\n" + html_row(table.front(), "th");
    for (std::size_t row = 1; row < shown; ++row) html += html_row(table[row], "td");
    if (shown < table.size()) html += html_row({fmt::format("and {} more", table.size() - shown)}, "td");
    return html + "</table>\n";
}

std::string html_facts(const fact_list& facts) {
    std::string html;
    for (const auto& [name, value] : std::span(facts).first(std::min(facts.size(), most_facts))) {
        html +=
            fmt::format("<dt>{}</dt><dd>{}</dd>\n", html_text(name, name_letters), html_text(value, paragraph_letters));
    }
    return html;
}

/// "pressure, flow", or "12 outputs" where they are many or have no names.
std::string describe_targets(const model_summary& summary) {
    constexpr std::size_t most_named = 3;
    const std::size_t count = summary.target_count();
    if (summary.outputs.empty() || count > most_named) return counted(count, "output");
    std::string names;
    for (std::size_t target = 0; target < count; ++target) {
        if (target > 0) names += ", ";
        names += summary.target_name(target);
    }
    return names;
}

/// "pump: pressure from 3 inputs"
std::string title_of(const report_content& content) {
    const model_summary& summary = content.summary;
    const std::size_t input_columns = summary.inputs.empty() ? summary.input_count : summary.inputs.size();
    const std::string subject = fmt::format("{} from {}", describe_targets(summary), counted(input_columns, "input"));
    return content.name.empty() ? subject : content.name + ": " + subject;
}

/// The targets that get pictures, and a paragraph that says so unless that is all of them.
struct target_choice {
    std::vector<std::size_t> targets;
    std::string note;
};

target_choice choose_targets(const report_content& content) {
    const model_errors judged = content.errors.empty() ? model_errors{} : content.errors.back().errors;
    return {featured_targets(content.summary, judged), html_paragraph(describe_featured(content.summary, judged))};
}

/// For figures that are the model's own, on a page whose errors are those of less exact code.
std::string note_on_exact_model(const report_content& content) {
    if (content.computed_by.empty()) return {};
    return html_paragraph(fmt::format("They are measured on the model itself, not on {}.", content.computed_by));
}

std::string summary_section(const report_content& content) {
    std::string notes;
    if (content.splits.empty()) notes = fill_template("report_no_data.html.in", {{"data_option", option_text("data")}});
    return fill_template(
        "report_summary.html.in",
        {{"model", html_facts(content.facts)}, {"training", html_facts(content.summary.training)}, {"notes", notes}});
}

/// Tables are small, so more targets get one than get pictures.
std::string errors_section(const report_content& content, target_choice shown) {
    if (content.errors.empty()) return {};
    const model_summary& summary = content.summary;
    if (summary.target_count() <= most_error_tables) {
        shown.targets.resize(summary.target_count());
        std::iota(shown.targets.begin(), shown.targets.end(), 0);
        shown.note.clear();
    }
    if (!content.computed_by.empty()) {
        shown.note += html_paragraph(fmt::format("The errors and predictions are those of {}.", content.computed_by));
    }

    if (!content.errors.back().baselines.empty()) {
        shown.note += html_paragraph(fmt::format(
            "The baselines are simple models that the network should beat. Each is fitted to the training rows, and "
            "measured on the {} rows.",
            content.errors.back().name));
    }
    for (const std::size_t target : shown.targets) {
        const std::string warning = baseline_warning(summary, content.errors, target);
        if (!warning.empty()) shown.note += fmt::format("<p><strong>{}</strong></p>\n", escaped(warning));
    }

    std::string tables;
    for (const std::size_t target : shown.targets) tables += html_table(error_table(summary, content.errors, target));
    if (summary.is_classifier()) tables += html_table(recall_table(summary, content.errors, most_table_rows - 1));
    const std::string_view section = summary.is_classifier() ? "report_accuracy.html.in" : "report_errors.html.in";
    return fill_template(section, {{"note", shown.note}, {"tables", tables}});
}

std::string training_section(const report_content& content) {
    if (content.search) {
        return fill_template("report_search.html.in", {{"candidates", plot_candidates(*content.search).svg()}});
    }
    if (!content.fit) return {};
    return fill_template("report_training.html.in", {{"history", plot_learning_curves(*content.fit).svg()},
                                                     {"restarts", plot_restarts(*content.fit).svg()}});
}

std::string prediction_pictures(const report_content& content, std::size_t target) {
    std::string pictures;
    if (content.response) pictures += plot_response(content, target).svg();
    if (content.summary.is_classifier()) {
        const std::vector<std::string>& labels = content.summary.outputs.front().categories;
        for (const evaluated_rows& split : content.splits) pictures += draw_confusion(labels, split).svg();
    } else if (!content.splits.empty()) {
        pictures += plot_agreement(content, target).svg();
        pictures += plot_residuals(content, target).svg();
        pictures += plot_residual_histogram(content, target).svg();
    }
    return pictures;
}

std::string predictions_section(const report_content& content, const target_choice& featured) {
    std::string pictures;
    for (const std::size_t target : featured.targets) pictures += prediction_pictures(content, target);
    if (pictures.empty()) return {};
    return fill_template("report_predictions.html.in", {{"note", featured.note}, {"pictures", pictures}});
}

std::string describe_rows(const report_content& content, const input_influence& influence) {
    const std::string rows = counted(influence.rows_used, "row");
    if (influence.rows_are_drawn) return rows + " that are drawn evenly within the inputs' ranges";
    if (content.splits.empty()) return rows + " of the table, which has no targets";
    return fmt::format("{} ({})", rows, content.splits.back().name);
}

std::string inputs_section(const report_content& content, const target_choice& featured) {
    if (!content.influence) return {};
    const input_influence& influence = *content.influence;
    std::string pictures;
    for (const target_influence& shown : influence.targets) {
        pictures += "<div class=\"row\">\n" + plot_importances(content.summary, influence, shown).svg();
        for (const picture& response : plot_input_responses(content.summary, shown)) pictures += response.svg();
        pictures += "</div>\n";
    }
    std::string note = featured.note + note_on_exact_model(content);
    const std::size_t responses = influence.targets.front().responses.size();
    if (responses < influence.input_columns) {
        note += html_paragraph(
            fmt::format("Of {} inputs, the {} that matter most get a response.", influence.input_columns, responses));
    }
    return fill_template("report_inputs.html.in", {{"rows", escaped(describe_rows(content, influence))},
                                                   {"typical", counted(influence.typical_rows, "typical row")},
                                                   {"note", note},
                                                   {"pictures", pictures}});
}

std::string network_section(const model& source, const model_summary& summary) {
    return fill_template("report_network.html.in",
                         {{"diagram", draw_network(source).svg()}, {"layers", html_table(layer_table(summary))}});
}

std::string faults_section(const report_content& content, const target_choice& featured) {
    if (!content.faults) return {};
    const model_summary& summary = content.summary;
    const fault_tolerance& faults = *content.faults;
    std::string pictures;
    for (const std::size_t target : featured.targets) {
        if (!faults.knockouts.empty()) pictures += plot_knockouts(summary, faults, target).svg();
        pictures += plot_noise(summary, faults, target).svg();
    }
    return fill_template("report_faults.html.in",
                         {{"split", escaped(content.splits.back().name)},
                          {"measure", escaped(describe_faults(summary, faults))},
                          {"note", featured.note + note_on_exact_model(content)},
                          {"pictures", pictures},
                          {"table", html_table(fault_table(summary, faults, featured.targets))}});
}

}  // namespace

std::string report_page(const model& source, const report_content& content) {
    const target_choice featured = choose_targets(content);
    std::string body = summary_section(content);
    body += errors_section(content, featured);
    body += training_section(content);
    body += predictions_section(content, featured);
    body += inputs_section(content, featured);
    body += network_section(source, content.summary);
    body += faults_section(content, featured);
    return html_page(title_of(content), std::move(body));
}

std::string surface_page(const error_surface& surface) {
    return html_page("Error surface", fill_template("surface.html.in", {{"picture", draw_surface(surface).svg()}}));
}

}  // namespace netbake::generator
