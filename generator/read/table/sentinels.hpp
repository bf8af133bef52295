#pragma once

/// Finds sentinels: numbers such as -999 that a logger writes where it has no reading.
///
/// Distance alone cannot tell one from the tail of an honest distribution, so the value must also look the part: it is
/// one of the customary codes, or is absurdly large.

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "model/model.hpp"

namespace netbake::generator::tables {

/// A value that stands apart from the rest of its column.
struct suspect_value {
    double value = 0;
    std::size_t count = 0;
    value_range rest{};        ///< of the column's other values
    bool is_sentinel = false;  ///< otherwise it may as well be a reading
};

/// Takes a column's values one at a time, in little memory.
class column_survey {
public:
    void add(double value);

    /// `trained_range` is the column's range in a model's training table, if that is known. A value within it is never
    /// a sentinel, since the model has learnt from it. One far outside is, however few rows there are to compare with.
    std::vector<suspect_value> suspects(const std::optional<value_range>& trained_range) const;

private:
    struct level {
        double value;
        std::size_t count;
    };

    std::map<double, std::size_t> codes_;  ///< how often each customary code occurs
    std::vector<level> ends_;              ///< the lowest and the highest few of the other values, in order
    std::size_t other_count_ = 0;
};

}  // namespace netbake::generator::tables
