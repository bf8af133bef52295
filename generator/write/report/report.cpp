#include "report/report.hpp"

#include <fmt/format.h>

#include "fit/stages.hpp"
#include "report/diagrams.hpp"
#include "report/tables.hpp"
#include "text/templates.hpp"

namespace netbake::generator {
namespace {

constexpr std::size_t most_rows = 1100, most_facts = 40, most_error_tables = 24;

std::string paragraph(std::string_view text) {
    return text.empty() ? "" : fmt::format("<p>{}</p>\n", escaped(shortened(text, 600)));
}

std::string html_table(const text_table& table) {
    std::string html = "<table>\n";
    for (std::size_t row = 0; row < std::min(table.size(), most_rows); ++row) {
        html += "<tr>";
        for (const std::string& cell : table[row])
            html += fmt::format("<{0}>{1}</{0}>", row == 0 ? "th" : "td",
                                cell == "R^2" ? "R²" : escaped(shortened(cell, 80)));
        html += "</tr>\n";
    }
    if (table.size() > most_rows) html += fmt::format("<tr><td>and {} more</td></tr>\n", table.size() - most_rows);
    return html + "</table>\n";
}

std::string html_facts(const fact_list& facts) {
    std::string html;
    for (const auto& [name, value] : std::span(facts).first(std::min(facts.size(), most_facts)))
        html += fmt::format("<dt>{}</dt><dd>{}</dd>\n", escaped(shortened(name, 40)), escaped(shortened(value, 600)));
    return html;
}

std::vector<predicted_rows> predict_splits(const model& source, const report_evidence& evidence) {
    std::vector<predicted_rows> splits;
    const auto add = [&](const std::string& name, row_set rows) {
        if (rows.targets.empty()) return;
        std::vector<double> outputs = evaluate(source.network, rows.inputs);
        splits.push_back({name, std::move(rows), std::move(outputs)});
    };
    if (evidence.fit != nullptr || evidence.search != nullptr) {
        const row_split& split = evidence.fit != nullptr ? evidence.fit->split : evidence.search->split;
        split_sets sets = gather(*evidence.data, split, evidence.validation);
        add("training", std::move(sets.training));
        add("validation", std::move(sets.validation));
        add("test", std::move(sets.test));
    } else if (evidence.data != nullptr) {
        add(evidence.table_name, {evidence.data->rows, evidence.data->inputs, evidence.data->targets});
    }
    return splits;
}

/// The last split is the one that training had least to do with, so targets and faults are judged on it.
class report_writer {
public:
    report_writer(const model& source, const report_evidence& evidence)
        : source_(source), evidence_(evidence), splits_(predict_splits(source, evidence)) {
        for (const predicted_rows& split : splits_)
            errors_.push_back({split.name, measure_errors(source, split.rows.view())});
        const model_errors judged = errors_.empty() ? model_errors{} : errors_.back().errors;
        targets_ = featured_targets(source, judged);
        targets_note_ = paragraph(describe_featured(source, judged));
    }

    std::string sections(precision number_type) const {
        return summary(number_type) + errors() + training() + predictions() + network() + faults();
    }

private:
    std::string summary(precision number_type) const {
        fact_list facts = column_facts(source_);
        std::string notes;
        if (evidence_.data != nullptr) {
            facts.emplace(facts.begin(), "table",
                          fmt::format("{}, {}", evidence_.table_name, counted(evidence_.data->rows, "row")));
            for (const std::string& note : evidence_.data->notes) facts.emplace_back("note", note);
        }
        try {
            std::ranges::copy(cost_facts(source_, number_type), std::back_inserter(facts));
        } catch (const error& failure) {  // a model that cannot be baked at this precision is still worth a report
            facts.emplace_back("footprint", failure.what());
        }
        if (splits_.empty()) notes = embedded_text("report_no_data.html.in");
        return fill_template(
            "report_summary.html.in",
            {{"model", html_facts(facts)}, {"training", html_facts(source_.training)}, {"notes", notes}});
    }

    std::string errors() const {
        if (errors_.empty()) return {};
        const bool shows_all = target_count(source_) <= most_error_tables;
        std::string tables;
        for (std::size_t i = 0; i < (shows_all ? target_count(source_) : targets_.size()); ++i)
            tables += html_table(error_table(source_, errors_, shows_all ? i : targets_[i]));
        return fill_template(source_.is_classifier() ? "report_accuracy.html.in" : "report_errors.html.in",
                             {{"note", shows_all ? "" : targets_note_}, {"tables", tables}});
    }

    std::string training() const {
        if (evidence_.search != nullptr)
            return fill_template("report_search.html.in", {{"candidates", plot_candidates(*evidence_.search).svg()}});
        if (evidence_.fit == nullptr) return {};
        return fill_template("report_training.html.in", {{"history", plot_history(*evidence_.fit).svg()},
                                                         {"restarts", plot_restarts(*evidence_.fit).svg()}});
    }

    std::string predictions() const {
        std::string pictures;
        for (const std::size_t target : targets_) {
            if (source_.network.input_count() == 1) pictures += plot_curve(source_, splits_, target).svg();
            if (source_.is_classifier()) {
                for (const predicted_rows& split : splits_) pictures += draw_confusion(source_, split).svg();
            } else if (!splits_.empty()) {
                for (const auto plot_of : {plot_agreement, plot_residuals, plot_residual_histogram})
                    pictures += plot_of(source_, splits_, target).svg();
            }
        }
        if (pictures.empty()) return {};
        return fill_template("report_predictions.html.in", {{"note", targets_note_}, {"pictures", pictures}});
    }

    std::string network() const {
        return fill_template("report_network.html.in", {{"diagram", draw_network(source_).svg()},
                                                        {"layers", html_table(layer_table(source_.network))}});
    }

    std::string faults() const {
        if (splits_.empty()) return {};
        const fault_tolerance measured = measure_fault_tolerance(source_, splits_.back().rows.view());
        std::string pictures;
        for (const std::size_t target : targets_) {
            if (!measured.knockouts.empty()) pictures += plot_knockouts(source_, measured, target).svg();
            pictures += plot_noise(source_, measured, target).svg();
        }
        return fill_template("report_faults.html.in",
                             {{"split", escaped(splits_.back().name)},
                              {"measure", escaped(describe_faults(source_, measured))},
                              {"note", targets_note_},
                              {"pictures", pictures},
                              {"table", html_table(fault_table(source_, measured, targets_))}});
    }

    const model& source_;
    const report_evidence& evidence_;
    std::vector<predicted_rows> splits_;
    std::vector<split_errors> errors_;
    std::vector<std::size_t> targets_;
    std::string targets_note_;
};

}  // namespace

std::string html_page(std::string_view title, std::string body) {
    return fill_template("page.html.in", {{"title", escaped(shortened(title, 120))}, {"body", std::move(body)}});
}

std::string report_page(const model& source, std::string_view name, precision number_type,
                        const report_evidence& evidence) {
    const std::size_t targets = target_count(source);
    std::string subject = counted(targets, "output");
    if (!source.outputs.empty() && targets <= 3) {
        subject = shortened(target_name(source, 0), 30);
        for (std::size_t i = 1; i < targets; ++i) subject += ", " + shortened(target_name(source, i), 30);
    }
    const std::string title =
        fmt::format("{}{}{} from {}", name, name.empty() ? "" : ": ", subject,
                    counted(source.inputs.empty() ? source.network.input_count() : source.inputs.size(), "input"));
    model named = source;
    if (named.outputs.empty() && evidence.data != nullptr) named.outputs = evidence.data->target_columns;
    return html_page(title, report_writer(named, evidence).sections(number_type));
}

std::string report_picture(const model& source, const report_evidence& evidence) {
    if (evidence.search != nullptr) return plot_candidates(*evidence.search).svg();
    return (evidence.fit != nullptr ? plot_history(*evidence.fit) : draw_network(source)).svg();
}

}  // namespace netbake::generator
