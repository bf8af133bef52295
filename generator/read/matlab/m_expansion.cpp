#include "matlab/m_expansion.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "matlab/matlab.hpp"
#include "support/choices.hpp"

namespace netbake::generator::matlab {
namespace {

constexpr std::size_t call_limit = 8;

/// The functions that a formula may call. None has a side effect, so a result that is not used can be ignored.
constexpr auto built_in =
    std::to_array<std::string_view>({"abs", "cell", "exp", "isnan", "max", "min", "nan", "repmat", "sign", "size",
                                     "sum", "tanh", "+",   "-",     "*",   ".*",  "./",  "==",     ":",    "'"});

constexpr auto broadcast_operators =
    std::to_array<named<std::string_view>>({{"@plus", "+"}, {"@minus", "-"}, {"@times", ".*"}, {"@rdivide", "./"}});

/// A struct's field and a cell's item are variables of their own: "a.b", "a{2".
using scope = std::map<std::string, const term*, std::less<>>;

/// The variables whose names begin with `name` and `mark`.
auto members(const scope& variables, std::string_view name, char mark) {
    return std::ranges::subrange(variables.lower_bound(std::string(name) + mark),
                                 variables.lower_bound(std::string(name) + static_cast<char>(mark + 1)));
}

std::string item_name(std::string_view cell, std::size_t index) {
    return std::string(cell) + '{' + std::to_string(index);
}

class expander {
public:
    explicit expander(m_file& file) : file_(file) {
        for (const m_function& each : std::span(file.functions()).subspan(1)) {
            if (!helpers_.emplace(each.name, &each).second) file.refuse(each.where);
        }
    }

    std::vector<const term*> outputs() {
        const m_function& main = file_.functions().front();
        scope variables;
        for (std::size_t i = 0; i < main.parameters.size(); ++i)
            variables[std::string(main.parameters[i])] = input(i, main.where);
        run(main, variables);
        std::vector<const term*> all;
        for (const std::string_view name : main.results) {
            const term* const result = result_of(main, name, variables);
            const bool is_cell = result->head == "cell", is_joined = result->head == "cell2mat";
            const auto parts = is_cell     ? items(name, variables, main.where)
                               : is_joined ? result->operands
                                           : std::vector{result};
            all.insert(all.end(), parts.begin(), parts.end());
        }
        return all;
    }

private:
    void spend(position where) {
        if (++work_ > term_limit) file_.refuse_size(where);
    }

    const term* input(std::size_t index, position where) {
        return file_.keep({term::kind::input, {}, {}, where, {}, index});
    }

    const term* number(double value, position where) {
        return file_.keep({term::kind::constant, {}, {}, where, matrix::scalar(value)});
    }

    const term* call(std::string_view head, std::vector<const term*> operands, position where) {
        return file_.keep({term::kind::call, head, std::move(operands), where});
    }

    const term* variable(std::string_view name, const scope& variables, position where) const {
        const auto found = variables.find(name);
        if (found == variables.end()) file_.refuse(where);
        return found->second;
    }

    const term* result_of(const m_function& source, std::string_view name, const scope& variables) const {
        if (const auto found = variables.find(name); found != variables.end()) return found->second;
        throw error(file_.place(source.where) + ": the function ends without setting " + std::string(name),
                    "the file may be cut off");
    }

    std::vector<const term*> items(std::string_view cell, const scope& variables, position where) {
        std::vector<const term*> all;
        for (auto left = std::ranges::distance(members(variables, cell, '{')); left > 0; --left) {
            spend(where);
            all.push_back(variable(item_name(cell, all.size()), variables, where));
        }
        return all;
    }

    /// Of `a{i}` or `a{i, 1}`, from 0.
    std::size_t item_index(const term& item, scope& variables) {
        const std::size_t count = item.operands.size();
        if (count == 2 || (count == 3 && expand(*item.operands[2], variables)->value.is(1))) {
            const matrix& row = expand(*item.operands[1], variables)->value;
            for (std::size_t index = 0; index < layer_limit; ++index) {
                if (row.is(static_cast<double>(index + 1))) return index;
            }
        }
        file_.refuse(item.where);
    }

    std::vector<const term*> expand_operands(const term& source, scope& variables, std::vector<const term*> all = {}) {
        for (const term* const operand : source.operands) all.push_back(expand(*operand, variables));
        return all;
    }

    const term* expand(const term& source, scope& variables) {
        const position where = source.where;
        spend(where);
        if (source.is == term::kind::constant) return &source;
        // An ignored parameter has the same name as the operator.
        const auto known = source.head == "~" ? variables.end() : variables.find(source.head);
        if (source.is == term::kind::name) {
            if (known != variables.end()) return known->second;
            if (source.head == "nan" || source.head.find_first_of(":@'") == 0) return &source;
            file_.refuse(where);
        }
        if (known != variables.end()) return call("part", expand_operands(source, variables, {known->second}), where);
        if (const auto helper = helpers_.find(source.head); helper != helpers_.end())
            return call_helper(*helper->second, source, variables);
        if (source.head == "{}") {
            const std::string_view cell = source.operands[0]->head;
            const std::size_t index = item_index(source, variables);
            const std::string name = item_name(cell, index);
            if (variable(cell, variables, where)->head == "{") variables.try_emplace(name, input(index, where));
            return variable(name, variables, where);
        }
        if (source.calls("cell2mat", 1) && source.operands[0]->is == term::kind::name &&
            expand(*source.operands[0], variables)->head == "cell")
            return call("cell2mat", items(source.operands[0]->head, variables, where), where);
        return simplified(*call(source.head, expand_operands(source, variables), where));
    }

    /// Answers what the code asks about its arguments: they are ordinary matrices, and hold one time step.
    const term* simplified(const term& made) {
        if (made.operands.empty()) file_.refuse(made.where);
        const term& first = *made.operands.front();
        const term& last = *made.operands.back();
        const bool is_input = first.is == term::kind::input, is_input_cell = first.head == "{";
        if (made.calls("{", 1) && is_input && first.index == 0) return &made;
        if (made.calls("iscell", 1) && is_input) return number(0, made.where);
        if (made.calls("isempty", 1) && (is_input || is_input_cell)) return number(0, made.where);
        if (made.calls("isa", 2) && last.head == "'gpuArray'") return number(0, made.where);
        if (made.calls("size", 2) && is_input_cell && last.value.is(2)) return number(1, made.where);
        if (made.calls("~", 1) && first.value.values.size() == 1) return number(first.value.is(0) ? 1 : 0, made.where);
        for (const auto& [handle, sign] : broadcast_operators) {
            if (made.calls("bsxfun", 3) && first.head == handle)
                return call(sign, {made.operands[1], &last}, made.where);
        }
        if (std::ranges::find(built_in, made.head) == built_in.end()) file_.refuse(made.where);
        return &made;
    }

    const term* call_helper(const m_function& helper, const term& use, scope& variables) {
        if (use.operands.size() > helper.parameters.size() || helper.results.empty()) file_.refuse(use.where);
        scope inner;
        for (std::size_t i = 0; i < use.operands.size(); ++i) {
            const term& argument = *use.operands[i];
            const std::string parameter(helper.parameters[i]);
            const auto fields = members(variables, argument.head, '.');
            if (argument.is != term::kind::name || fields.empty()) {
                inner[parameter] = expand(argument, variables);
                if (inner[parameter]->head == "{") file_.refuse(use.where);  // its items would be lost
                continue;
            }
            for (const auto& [name, value] : fields) {
                spend(use.where);
                inner[parameter + name.substr(argument.head.size())] = value;
            }
        }
        if (++calls_ > call_limit) file_.refuse(use.where);
        run(helper, inner);
        --calls_;
        return result_of(helper, helper.results.front(), inner);
    }

    void assign(const term& target, const term* value, scope& variables) {
        if (target.head == "{}") {
            const std::string_view cell = target.operands[0]->head;
            const std::string_view kind = variable(cell, variables, target.where)->head;
            if (kind != "cell" && kind != "{") file_.refuse(target.where);
            variables[item_name(cell, item_index(target, variables))] = value;
            return;
        }
        if (target.is == term::kind::call) {
            auto operands = expand_operands(target, variables, {variable(target.head, variables, target.where)});
            operands.push_back(value);
            value = call("with", std::move(operands), target.where);
        }
        for (const char mark : {'.', '{'}) {
            const auto old = members(variables, target.head, mark);
            variables.erase(old.begin(), old.end());
        }
        variables[std::string(target.head)] = value;
    }

    /// Whether the block that the statement opens is run. A loop must run exactly once.
    bool enter(const statement& opener, scope& variables) {
        const term& value = *expand(*opener.value, variables);
        if (opener.is == statement::kind::branch) {
            if (value.value.values.size() != 1) file_.refuse(opener.where);
            return !value.value.is(0);
        }
        if (!value.calls(":", 2) || !value.operands[0]->value.is(1) || !value.operands[1]->value.is(1))
            file_.refuse(opener.where);
        assign(*opener.target, value.operands[0], variables);
        return true;
    }

    void run(const m_function& source, scope& variables) {
        enum class block { running, waiting_for_else, skipped };
        std::vector<block> open;
        for (const statement& each : source.body) {
            spend(each.where);
            const bool is_running = open.empty() || open.back() == block::running;
            switch (each.is) {
            case statement::kind::assign:
                if (is_running) assign(*each.target, expand_value(each, variables), variables);
                break;
            case statement::kind::branch:
            case statement::kind::loop:
                open.push_back(!is_running              ? block::skipped
                               : enter(each, variables) ? block::running
                                                        : block::waiting_for_else);
                break;
            case statement::kind::otherwise:
                if (open.empty()) file_.refuse(each.where);
                open.back() = open.back() == block::waiting_for_else ? block::running : block::skipped;
                break;
            case statement::kind::end: open.pop_back(); break;
            case statement::kind::unknown: file_.refuse(each.where);
            }
        }
        if (!open.empty())
            throw error(file_.place(source.where) + ": a block in the function has no end", "the file may be cut off");
    }

    /// A copy of a cell would lose its items.
    const term* expand_value(const statement& assignment, scope& variables) {
        const term* const value = expand(*assignment.value, variables);
        if ((value->head == "{" || value->head == "cell") && value->head != assignment.value->head)
            file_.refuse(assignment.where);
        return value;
    }

    m_file& file_;
    std::map<std::string_view, const m_function*> helpers_;
    std::size_t work_ = 0, calls_ = 0;
};

}  // namespace

std::vector<const term*> expand_outputs(m_file& file) { return expander(file).outputs(); }

}  // namespace netbake::generator::matlab
