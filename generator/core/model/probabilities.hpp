#pragma once

/// Proofs, from a graph's structure alone, that its values are probabilities: that they are never negative and add up
/// to 1, whatever the inputs. A "no" from here means only that there is no such proof.

#include <optional>
#include <vector>

#include "model/graph.hpp"

namespace netbake::generator {

/// A node that divides values which are never negative by their sum.
struct normalisation {
    node_id values;
    bool keeps_zeros = false;  ///< a sum of 0 is replaced by 1, so that zeros give zeros and not NaN
};

/// What is known of each node. The graph must outlive it. Nodes that are added later are not covered.
class probability_analysis {
public:
    explicit probability_analysis(const graph& network);

    bool is_never_negative(node_id id) const { return bounds_[id].low >= 0; }
    std::optional<normalisation> normalisation_at(node_id id) const;
    bool are_probabilities(node_id id) const;

private:
    /// Holds all of a node's values, for all inputs.
    struct interval {
        double low = -HUGE_VAL;
        double high = HUGE_VAL;
    };

    interval bounds_of(node_id id) const;
    interval bounds_of_pairing(node_id id, pairing kind) const;

    const graph& network_;
    std::vector<interval> bounds_;
};

/// The node whose values this node adds up, if that is what it does.
std::optional<node_id> summed_values(const graph& network, node_id id);

/// Whether `share` is one value p, and `rest` is 1 - p.
bool are_complements(const graph& network, node_id share, node_id rest);

bool gives_probabilities(const graph& network);

}  // namespace netbake::generator
