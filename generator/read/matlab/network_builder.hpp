#pragma once

/// The toolbox's steps as nodes of a graph, for both readers. `place` opens the message if a step does not fit.

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "matlab/matrix.hpp"
#include "model/model.hpp"

namespace netbake::generator::matlab {

/// Some of a node's values, in order. The next scaling and layer give the others a gain and weights of 0,
/// so that a network with removeconstantrows stays a plain chain, which can be trained.
struct wire {
    node_id node = 0;
    std::vector<std::size_t> rows{};

    std::size_t width() const { return rows.size(); }
};

struct weighted_wire {
    const matrix* weights;
    wire from;
};

/// mapminmax or mapstd: y = (x - offset) * gain + shift. Each is a column, or one number for all rows.
struct scaling_settings {
    const matrix& offset;
    const matrix& gain;
    const matrix& shift;
};

[[noreturn]] void refuse_delays(const std::string& place);

class network_builder {
public:
    /// The model takes its inputs one after another, by index. Asking again gives the same wire.
    wire input(std::size_t index, std::size_t width, const std::string& place);
    void set_ranges(std::size_t index, std::vector<value_range> ranges);

    wire scale(const wire& x, scaling_settings settings, const std::string& place);
    wire unscale(const wire& y, scaling_settings settings, const std::string& place);

    /// Row numbers count from 1.
    wire keep_rows(const wire& x, const matrix& kept, const std::string& place);
    wire restore_rows(const wire& y, const matrix& kept, const matrix& removed, const matrix& constants,
                      const std::string& place);

    /// A layer's net input. The bias may be null.
    wire weighted_sum(std::span<const weighted_wire> terms, const matrix* bias, const std::string& place);
    wire transfer(const wire& net_input, std::string_view name, const std::string& place);

    model finish(std::span<const wire> outputs, const std::string& place) &&;

private:
    struct known_input {
        wire values;
        std::vector<value_range> ranges{};
    };

    void spend(std::size_t values, const std::string& place);
    wire add(operation op, std::vector<node_id> operands, std::size_t width, const std::string& place);
    node_id picked(const wire& x, const std::string& place);
    wire add_scaling(const wire& x, const affine_op& map, const std::string& place);
    node_id widened(node_id id, std::span<const std::size_t> positions, std::size_t width, const std::string& place);

    graph network_;
    std::map<std::size_t, known_input> inputs_;
    std::size_t values_ = 0, layers_ = 0;
};

}  // namespace netbake::generator::matlab
