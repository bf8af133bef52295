#pragma once

/// What is known besides the model when it is saved, and the errors that follow from that.

#include <span>
#include <string>
#include <vector>

#include <netbake/generator/measures.hpp>
#include <netbake/generator/summary.hpp>

#include "code.hpp"
#include "fit/fit.hpp"
#include "model/dataset.hpp"
#include "report/content.hpp"
#include "search/search.hpp"

namespace netbake::generator {

/// Any of it may be missing.
struct evidence {
    std::string table_name{};
    const dataset* data = nullptr;
    const dataset* validation = nullptr;    ///< where it replaced the validation share
    const fit_result* fit = nullptr;        ///< of training on `data`
    const search_result* search = nullptr;  ///< in place of `fit`

    bool comes_from_training() const { return fit != nullptr || search != nullptr; }
};

/// The model, with the table's names and labels for its outputs if it has none.
model with_target_names(model known, const dataset* data);

/// Each split of a table that was trained on, or else the whole table as "data", without outputs so far.
/// Leaves out those that have no rows or no targets.
std::vector<evaluated_rows> splits_of(const evidence& known);

inline sample_rows rows_of(const evaluated_rows& split) {
    return {split.inputs.data(), split.targets.data(), split.count};
}

/// For evidence that comes from training: simple models that are fitted to its first split, and measured on its last.
std::vector<baseline> baselines_for(const model& named, const evidence& known);

/// Fills in the outputs of each split, and gives their errors.
std::vector<split_errors> evaluate_splits(const model& named, const row_function& compute,
                                          std::span<evaluated_rows> splits);

/// A model's record of training, as it should read beside the code that was asked for. Where that code is less exact
/// than the model, the errors that were measured on it replace the model's, and the figures say whose they are.
fact_list record_beside(const save_options& asked, fact_list record, std::span<const split_errors> measured);

}  // namespace netbake::generator
