#pragma once

/// Prints a model's outputs as CSV or JSON, a block of rows at a time.

#include <cstddef>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace netbake::generator {

enum class prediction_format {
    csv,  ///< a header, and then the rows
    json  ///< one object, with the names of the "columns" and a list of "rows"
};

/// There is a column for each output. A classifier's are followed by the label with the largest output.
/// Nothing is printed before the first block, so an error in a table's first rows leaves no output behind.
class prediction_writer {
public:
    prediction_writer(const model& known, prediction_format format, std::FILE* out);

    /// Prints a row for each flag. `outputs` is row-major, and holds only the rows whose flag is set; the others get
    /// no values. Throws if the file does not take the text.
    void write(const std::vector<bool>& has_outputs, std::span<const double> outputs);

    /// Ends the document.
    void finish();

    /// What stands in place of a number that there is not.
    std::string_view no_number() const;

private:
    struct notation;
    static const notation& notation_of(prediction_format format);

    void append_row(std::span<const double> outputs);
    void append_number(double value);
    void append_label(std::span<const double> outputs);
    void flush();

    const notation& notation_;
    std::FILE* out_;
    std::vector<double> unknown_outputs_;  ///< a row of NaN
    std::vector<std::string> labels_;      ///< ready to print; empty unless the model is a classifier
    bool is_first_row_ = true;
    std::string text_;  ///< what has not been printed yet
};

}  // namespace netbake::generator
