#pragma once

/// Builds a graph from the toolbox's steps, for both readers. Every size and number that comes from a file is checked
/// here. In each call, `place` opens the message if the step does not fit.

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "matlab/matrix.hpp"
#include "model/model.hpp"

namespace netbake::generator::matlab {

/// What one step hands to the next: some of a node's values, in order. MATLAB calls them rows.
///
/// Rows that removeconstantrows drops stay in the node until a layer reads the wire. An input's scaling then covers all
/// of the user's columns and is the first step of the graph, which is where training looks for it.
struct wire {
    node_id node = 0;
    std::vector<std::size_t> rows{};  ///< rising positions in the node, from 0

    std::size_t width() const { return rows.size(); }
};

/// One term of a layer's net input: weights * source.
struct weighted_wire {
    const matrix* weights;
    wire source;
};

/// mapminmax or mapstd: y = (x - offset) * gain + shift. Each is a column, or one number for all rows.
struct scaling_settings {
    matrix offset;
    matrix gain;
    matrix shift;
};

[[noreturn]] void refuse_delays(const std::string& place);

class network_builder {
public:
    /// A row of the model holds its inputs one after another, by index. Asking again gives the same wire.
    wire input(std::size_t index, std::size_t width, const std::string& place);

    /// The input must exist. Its ranges are ignored unless there is a finite one for each of its values.
    void set_ranges(std::size_t index, std::vector<value_range> ranges);

    wire scale(const wire& x, const scaling_settings& settings, const std::string& place);

    /// The reverse: x = (y - shift) / gain + offset.
    wire unscale(const wire& y, const scaling_settings& settings, const std::string& place);

    /// removeconstantrows. Row numbers count from 1, and what the other rows hold reaches no output.
    wire keep_rows(const wire& x, const matrix& kept, const std::string& place);

    /// The reverse: the rows `kept` of the result are y, and the rows `removed` are the constants.
    wire restore_rows(const wire& y, const matrix& kept, const matrix& removed, const matrix& constants,
                      const std::string& place);

    /// A layer's net input. The bias may be null.
    wire weighted_sum(std::span<const weighted_wire> terms, const matrix* bias, const std::string& place);

    /// Applies the transfer function that has this name in the toolbox.
    wire transfer(const wire& net_input, std::string_view name, const std::string& place);

    /// The model that gives these outputs, one after another.
    model finish(std::span<const wire> outputs, const std::string& place) &&;

private:
    struct known_input {
        wire values;
        std::vector<value_range> ranges{};
    };

    void count_values(std::size_t count, const std::string& place);
    node_id add_node(operation op, std::vector<node_id> operands, std::size_t width, const std::string& place);
    wire all_of(node_id id) const;
    node_id node_with_only(const wire& x, const std::string& place);
    wire add_scaling(const wire& x, const affine_op& map, const std::string& place);
    node_id add_widened(node_id id, std::span<const std::size_t> positions, std::size_t width,
                        const std::string& place);
    void lay_out_inputs();
    std::vector<value_range> all_ranges() const;

    graph network_;
    std::map<std::size_t, known_input> inputs_;  ///< by index
    std::size_t value_count_ = 0;
    std::size_t layer_count_ = 0;
};

}  // namespace netbake::generator::matlab
