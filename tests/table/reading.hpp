#pragma once

/// Reading tables that are given as text, and checking how they are refused.

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/error.hpp"
#include "support/scratch_folder.hpp"
#include "support/shell.hpp"
#include "table/dataset.hpp"

namespace netbake::testing {

using values = std::vector<double>;
using words = std::vector<std::string>;

/// Reads the text as a training table called t.csv.
inline generator::dataset read(std::string_view text, const generator::column_choice& choice = {}) {
    return generator::read_training_table({"t.csv", text}, choice);
}

inline generator::column_choice choose(words targets, words ignored = {}, std::optional<generator::task> kind = {}) {
    return {std::move(targets), std::move(ignored), kind};
}

inline words names(const std::vector<generator::column>& columns) {
    words result;
    for (const auto& each : columns) result.push_back(each.name);
    return result;
}

inline std::string joined(const words& notes) { return fmt::format("{}", fmt::join(notes, "\n")); }

/// What `row` gives for 0, 1 and so on, end to end.
template <class Row>
std::string rows_of(int count, Row row) {
    std::string text;
    for (int i = 0; i < count; ++i) text += row(i);
    return text;
}

/// Checks that the action fails, with each of the parts in its message or its hint.
template <class Action>
void check_fails(Action action, std::initializer_list<std::string_view> parts) {
    std::string message = "no error";
    try {
        action();
    } catch (const generator::error& failure) {
        message = fmt::format("{}\n{}", failure.what(), failure.hint());
    }
    for (const std::string_view part : parts) {
        CHECK_MESSAGE(contains(message, part), std::string(part), " in: ", message);
    }
}

/// Checks that the text is refused as a training table.
inline void check_refused(std::string_view text, std::initializer_list<std::string_view> parts,
                          const generator::column_choice& choice = {}) {
    check_fails([&] { read(text, choice); }, parts);
}

}  // namespace netbake::testing
