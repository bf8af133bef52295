#pragma once

/// The few steps that every operator is made of. Each folds constants, and adds to the graph for anything else.

#include <functional>
#include <map>

#include "onnx/file.hpp"
#include "onnx/limits.hpp"

namespace netbake::generator::importing {

class builder {
public:
    graph network;
    std::optional<std::size_t> fixed_rows;  ///< the batch size, where the file fixes it

    explicit builder(std::size_t input_count, std::optional<std::size_t> rows);

    /// Counts values that are about to be made, and refuses them past the limit.
    void spend(std::size_t values);

    tensor load(const stored_tensor& stored);
    tensor constant(frame shape, element type, contents values);
    tensor scalar(double number) { return constant({}, element::float64, {{number}}); }

    /// A new node, with the shape and the type of `like`.
    tensor step(operation op, std::vector<node_id> operands, const tensor& like);

    /// Gives a constant a node too.
    node_id node_of(const tensor& x);

    /// y[k] = x[from[k]]
    tensor pick(const tensor& x, frame shape, indices from);

    /// Picks by adding up, over the result's axes, the offset in x that the place along each stands for.
    tensor gather(const tensor& x, frame shape, const std::function<std::size_t(std::size_t, std::size_t)>& offset);

    /// `count` values from `first` on, as a list.
    tensor part(const tensor& x, std::size_t first, std::size_t count);

    /// All their values, as one list.
    tensor join(std::span<const tensor> parts);

    /// Applies a node to each run of `width` values, which gives as many values each time as fills `shape`.
    tensor by_groups(const tensor& x, std::size_t width, const operation& op, frame shape);

    /// Applies a function of one value.
    tensor apply(const tensor& x, const operation& op);

    /// Notes that the largest value of `later` is always at the same place as that of `earlier`, and returns `later`.
    tensor keeping_order(const tensor& earlier, tensor later);

    /// The same for all nodes that are known to have their largest value at the same place.
    node_id order_of(node_id id) const { return orders_.contains(id) ? orders_.at(id) : id; }

private:
    std::size_t allowance_ = free_values, stored_ = 0, row_values_ = 0;
    std::map<node_id, node_id> orders_;
};

}  // namespace netbake::generator::importing
