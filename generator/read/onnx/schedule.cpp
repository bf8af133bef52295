#include "onnx/schedule.hpp"

#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "support/text.hpp"

namespace netbake::generator::importing {
namespace {

/// A depth-first search back from the wanted values. It keeps its own stack, since a chain of nodes may be longer than
/// the program's stack is deep.
class scheduler {
public:
    explicit scheduler(const parsed_file& file)
        : file_(file), sources_(file.value_names.size()), result_{{}, std::vector<bool>(file.value_names.size())} {
        for (const auto& stored : file.initializers) define(stored.first, nullptr);
        for (const graph_input& input : file.inputs) define(input.id, nullptr);
        for (const operator_node& node : file.nodes) {
            for (const std::optional<value_id>& id : node.outputs) {
                if (id) define(*id, &node);
            }
        }
    }

    schedule run(std::span<const value_id> wanted) && {
        for (const value_id id : wanted) {
            need(id);
            while (!path_.empty()) advance();
        }
        return std::move(result_);
    }

private:
    struct visit {
        const operator_node* node;
        std::size_t next_input = 0;
    };

    void define(value_id id, const operator_node* source) {
        if (sources_[id]) throw error(fmt::format("the value {} is defined twice", in_quotes(file_.value_names[id])));
        sources_[id] = source;
    }

    void need(value_id id) {
        if (!sources_[id]) throw error(fmt::format("nothing gives the value {}", in_quotes(file_.value_names[id])));
        result_.is_needed[id] = true;
        const operator_node* const source = *sources_[id];
        if (source == nullptr) return;
        const auto [entry, is_new] = is_scheduled_.emplace(source, false);
        if (is_new) {
            path_.push_back({source});
        } else if (!entry->second) {
            throw error(file_.describe(*source) + " is part of a cycle");
        }
    }

    /// Turns to the next input of the latest node, or schedules the node if it has no more.
    void advance() {
        visit& latest = path_.back();
        if (latest.next_input == latest.node->inputs.size()) {
            is_scheduled_[latest.node] = true;
            result_.nodes.push_back(latest.node);
            path_.pop_back();
            return;
        }
        const std::optional<value_id> id = latest.node->inputs[latest.next_input];
        ++latest.next_input;
        if (id) need(*id);
    }

    const parsed_file& file_;

    /// For each value, the node that gives it: null for an input or a stored tensor, and unset if nothing does.
    std::vector<std::optional<const operator_node*>> sources_;

    std::map<const operator_node*, bool> is_scheduled_;  ///< false for the nodes on the path
    std::vector<visit> path_;
    schedule result_;
};

}  // namespace

schedule schedule_for(const parsed_file& file, std::span<const value_id> wanted) { return scheduler(file).run(wanted); }

}  // namespace netbake::generator::importing
