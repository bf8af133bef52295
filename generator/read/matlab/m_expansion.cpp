#include "matlab/m_expansion.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "matlab/m_scope.hpp"
#include "matlab/matlab.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"

namespace netbake::generator::matlab {
namespace {

/// How deeply helpers may call one another. genFunction's go two deep, and recursion has to stop somewhere.
constexpr std::size_t call_depth_limit = 8;

/// The functions that a formula may call. None has a side effect, so a result that is never used can be ignored.
constexpr auto built_in_functions =
    std::to_array<std::string_view>({"abs", "cell", "exp", "isnan", "max", "min", "nan", "repmat", "sign", "size",
                                     "sum", "tanh", "+",   "-",     "*",   ".*",  "./",  "==",     ":",    "'"});

/// `bsxfun(@plus, a, b)` is the older spelling of `a + b`.
constexpr auto broadcast_operators =
    std::to_array<named<std::string_view>>({{"@plus", "+"}, {"@minus", "-"}, {"@times", ".*"}, {"@rdivide", "./"}});

/// The functions that a file reaches without writing a call: through an operator, a bracket, a handle or the bare word
/// `nan`. A helper of such a name could change what those mean, unseen by the expansion.
constexpr auto implicit_functions =
    std::to_array<std::string_view>({"plus", "minus", "uminus", "times", "mtimes", "rdivide", "eq", "not", "colon",
                                     "ctranspose", "transpose", "horzcat", "vertcat", "subsref", "subsasgn", "nan"});

/// `{x}` around the first parameter, which is how the cell form of a function takes a plain matrix.
/// Its items are the network's inputs.
bool is_input_cell(const term& value) { return value.head == heads::cell_literal; }

/// A cell's items are not in its term. They are in the scope, under the name of the variable that holds it.
bool is_cell(const term& value) { return is_input_cell(value) || value.head == "cell"; }

/// Answers a question that the code asks about its arguments. They are taken to be ordinary matrices, which hold one
/// time step. Gives nothing for any other call.
std::optional<double> known_answer(const term& call) {
    const term& first = *call.operands.front();
    const term& last = *call.operands.back();
    if (call.calls("iscell", 1) && first.is_input()) return 0;
    if (call.calls("isempty", 1) && (first.is_input() || is_input_cell(first))) return 0;
    if (call.calls("isa", 2) && last.head == "'gpuArray'") return 0;
    if (call.calls("size", 2) && is_input_cell(first) && last.value.equals(2)) return 1;
    if (call.calls("~", 1) && first.value.is_scalar()) return first.value.equals(0) ? 1 : 0;
    return std::nullopt;
}

enum class block_state {
    running,
    waiting_for_else,  ///< its condition was false
    skipped,           ///< nothing more of it runs
};

class expander {
public:
    expander(m_file& file, std::span<const m_function> functions) : file_(file), main_(functions.front()) {
        for (const m_function& helper : functions.subspan(1)) {
            if (std::ranges::count(implicit_functions, helper.name) > 0) {
                throw error(fmt::format("{}: the helper function {} takes the place of MATLAB's own",
                                        file.place(helper.where), helper.name),
                            "netbake reads the file as genFunction wrote it; remove or rename the helper");
            }
            const bool is_new = helpers_.emplace(helper.name, &helper).second;
            if (!is_new) file.refuse(helper.where);
        }
    }

    std::vector<const term*> expand_outputs() {
        m_scope scope;
        for (std::size_t i = 0; i < main_.parameters.size(); ++i)
            scope.set(main_.parameters[i], file_.make_input(i, main_.where));
        run(main_, scope);

        std::vector<const term*> outputs;
        for (const std::string_view name : main_.results) {
            const std::vector<const term*> parts = outputs_in(name, scope);
            outputs.insert(outputs.end(), parts.begin(), parts.end());
        }
        return outputs;
    }

private:
    /// A result is one output, a cell of outputs, or such a cell after cell2mat.
    std::vector<const term*> outputs_in(std::string_view result_name, const m_scope& scope) {
        const term& result = result_of(main_, result_name, scope);
        if (result.head == "cell") return items_of(result_name, scope, main_.where);
        if (result.head == "cell2mat") return result.operands;
        return {&result};
    }

    // Statements

    void run(const m_function& function, m_scope& scope) {
        using enum statement::category;
        std::vector<block_state> open_blocks;
        for (const statement& each : function.body) {
            count_work(each.where);
            const bool is_running = open_blocks.empty() || open_blocks.back() == block_state::running;
            switch (each.kind) {
            case assignment:
                if (is_running) run_assignment(each, scope);
                break;
            case if_start: open_blocks.push_back(is_running ? enter_if(each, scope) : block_state::skipped); break;
            case for_start: open_blocks.push_back(is_running ? enter_for(each, scope) : block_state::skipped); break;
            case else_start: {
                if (open_blocks.empty()) file_.refuse(each.where);
                const bool else_runs = open_blocks.back() == block_state::waiting_for_else;
                open_blocks.back() = else_runs ? block_state::running : block_state::skipped;
                break;
            }
            case block_end: open_blocks.pop_back(); break;  // the parser has matched it with a start
            case unknown: file_.refuse(each.where);
            }
        }
        if (!open_blocks.empty())
            throw error(file_.place(function.where) + ": a block in the function has no end",
                        "the file may be cut off");
    }

    /// The condition must be known without the values of the inputs.
    block_state enter_if(const statement& start, m_scope& scope) {
        const matrix& condition = expand(*start.value, scope)->value;
        if (!condition.is_scalar()) file_.refuse(start.where);
        return condition.equals(0) ? block_state::waiting_for_else : block_state::running;
    }

    /// The only loop is over the time steps, and there is one of them. So the range must be 1:1.
    block_state enter_for(const statement& start, m_scope& scope) {
        const term& range = *expand(*start.value, scope);
        const bool runs_once =
            range.calls(":", 2) && range.operands[0]->value.equals(1) && range.operands[1]->value.equals(1);
        if (!runs_once) file_.refuse(start.where);
        assign(*start.target, range.operands[0], scope);
        return block_state::running;
    }

    void run_assignment(const statement& assignment, m_scope& scope) {
        const term* const value = expand(*assignment.value, scope);
        const bool copies_cell = is_cell(*value) && value->head != assignment.value->head;
        if (copies_cell) file_.refuse(assignment.where);  // the copy would lack the items
        assign(*assignment.target, value, scope);
    }

    /// The target is `a`, `a(i)` or `a{i}`.
    void assign(const term& target, const term* value, m_scope& scope) {
        if (target.is_name()) {
            scope.set(target.head, value);
        } else if (target.head == heads::cell_item) {
            const std::string_view cell = target.operands[0]->head;
            if (!is_cell(variable(cell, scope, target.where))) file_.refuse(target.where);
            scope.set(m_scope::item_name(cell, item_index(target, scope)), value);
        } else {
            std::vector<const term*> operands = variable_and_subscripts(target, scope);
            operands.push_back(value);
            scope.set(target.head, file_.make_call(heads::with, std::move(operands), target.where));
        }
    }

    // Expressions

    /// A word is looked up in MATLAB's own order: a variable, then a helper, then a built-in function.
    const term* expand(const term& source, m_scope& scope) {
        count_work(source.where);
        if (source.is_constant()) return &source;
        if (source.is_name()) return expand_name(source, scope);
        if (source.head == heads::cell_item) return expand_item(source, scope);

        // An ignored parameter is spelt like the operator ~, but is no variable.
        const bool is_variable = source.head != "~" && scope.find(source.head) != nullptr;
        if (is_variable) return file_.make_call(heads::part, variable_and_subscripts(source, scope), source.where);
        if (helpers_.contains(source.head)) return call_helper(*helpers_.at(source.head), source, scope);
        if (source.calls("cell2mat", 1)) return join_items(source, scope);
        return call_built_in(source, scope);
    }

    const term* expand_name(const term& name, const m_scope& scope) const {
        if (const term* const value = scope.find(name.head)) return value;
        const bool is_handle_or_text = name.head.starts_with('@') || name.head.starts_with('\'');
        if (is_handle_or_text || name.head == ":" || name.head == "nan") return &name;
        file_.refuse(name.where);
    }

    std::vector<const term*> expand_operands(const term& call, m_scope& scope) {
        std::vector<const term*> operands;
        operands.reserve(call.operands.size());
        for (const term* const operand : call.operands) operands.push_back(expand(*operand, scope));
        return operands;
    }

    /// For `a(i, j)`, the values of a, i and j.
    std::vector<const term*> variable_and_subscripts(const term& use, m_scope& scope) {
        std::vector<const term*> operands = expand_operands(use, scope);
        operands.insert(operands.begin(), &variable(use.head, scope, use.where));
        return operands;
    }

    const term* call_built_in(const term& source, m_scope& scope) {
        const position where = source.where;
        if (source.operands.empty()) file_.refuse(where);
        const term* const call = file_.make_call(source.head, expand_operands(source, scope), where);
        const term& first = *call->operands.front();

        if (const std::optional<double> answer = known_answer(*call))
            return file_.make_constant(matrix::scalar(*answer), where);
        if (call->calls(heads::cell_literal, 1) && first.is_input() && first.input_index == 0) return call;
        for (const auto& [handle, sign] : broadcast_operators) {
            if (call->calls("bsxfun", 3) && first.head == handle)
                return file_.make_call(sign, {call->operands[1], call->operands[2]}, where);
        }
        if (std::ranges::count(built_in_functions, call->head) == 0) file_.refuse(where);
        return call;
    }

    const term* call_helper(const m_function& helper, const term& call, m_scope& caller) {
        if (call.operands.size() > helper.parameters.size() || helper.results.empty()) file_.refuse(call.where);
        m_scope callee;
        for (std::size_t i = 0; i < call.operands.size(); ++i)
            pass_argument(*call.operands[i], caller, helper.parameters[i], callee);

        ++call_depth_;
        if (call_depth_ > call_depth_limit) file_.refuse(call.where);
        run(helper, callee);
        --call_depth_;

        const term& result = result_of(helper, helper.results.front(), callee);
        if (is_cell(result)) file_.refuse(call.where);  // its items would stay behind
        return &result;
    }

    /// A struct is passed field by field.
    void pass_argument(const term& argument, m_scope& caller, std::string_view parameter, m_scope& callee) {
        const m_scope::variable_range fields = caller.fields(argument.head);
        if (argument.is_name() && !fields.empty()) {
            for (const auto& [name, value] : fields) {
                count_work(argument.where);
                callee.set(std::string(parameter) + name.substr(argument.head.size()), value);
            }
            return;
        }
        const term* const value = expand(argument, caller);
        if (is_cell(*value)) file_.refuse(argument.where);  // its items would stay behind
        callee.set(parameter, value);
    }

    // Cells

    /// An item of the input cell becomes an input when it is first read.
    const term* expand_item(const term& item, m_scope& scope) {
        const std::string_view cell = item.operands[0]->head;
        const std::size_t index = item_index(item, scope);
        const std::string name = m_scope::item_name(cell, index);
        if (is_input_cell(variable(cell, scope, item.where)) && scope.find(name) == nullptr) {
            const bool is_also_a_parameter =
                index > 0 && index < main_.parameters.size() && main_.parameters[index] != "~";
            if (is_also_a_parameter) file_.refuse(item.where);  // two different values would be one input
            scope.set(name, file_.make_input(index, item.where));
        }
        return &variable(name, scope, item.where);
    }

    /// The index, from 0, in `a{i}` or `a{i, 1}`. The second subscript is the time step.
    std::size_t item_index(const term& item, m_scope& scope) {
        const std::size_t subscripts = item.operands.size() - 1;
        const bool is_first_time_step =
            subscripts == 1 || (subscripts == 2 && expand(*item.operands[2], scope)->value.equals(1));
        if (!is_first_time_step) file_.refuse(item.where);

        const matrix& row_number = expand(*item.operands[1], scope)->value;
        for (std::size_t index = 0; index < layer_limit; ++index) {
            if (row_number.equals(static_cast<double>(index + 1))) return index;
        }
        file_.refuse(item.where);
    }

    /// Refuses a cell that has a gap among its items.
    std::vector<const term*> items_of(std::string_view cell, const m_scope& scope, position where) {
        std::vector<const term*> items(scope.item_count(cell));
        for (std::size_t index = 0; index < items.size(); ++index) {
            count_work(where);
            items[index] = &variable(m_scope::item_name(cell, index), scope, where);
        }
        return items;
    }

    /// `cell2mat(Y)` becomes a call whose operands are the items of Y.
    const term* join_items(const term& call, m_scope& scope) {
        const term& cell = *call.operands[0];
        if (!cell.is_name() || expand(cell, scope)->head != "cell") file_.refuse(call.where);
        return file_.make_call(call.head, items_of(cell.head, scope, call.where), call.where);
    }

    // Variables and limits

    const term& variable(std::string_view name, const m_scope& scope, position where) const {
        const term* const value = scope.find(name);
        if (value == nullptr) file_.refuse(where);
        return *value;
    }

    const term& result_of(const m_function& function, std::string_view name, const m_scope& scope) const {
        if (const term* const value = scope.find(name)) return *value;
        throw error(fmt::format("{}: the function ends without setting {}", file_.place(function.where), name),
                    "the file may be cut off");
    }

    /// Helpers that each call the next many times would take time that grows exponentially with the file.
    void count_work(position where) {
        ++work_;
        if (work_ > term_limit) file_.refuse_size(where);
    }

    m_file& file_;
    const m_function& main_;
    std::map<std::string_view, const m_function*> helpers_;
    std::size_t work_ = 0;
    std::size_t call_depth_ = 0;
};

}  // namespace

std::vector<const term*> expand_outputs(m_file& file, std::span<const m_function> functions) {
    return expander(file, functions).expand_outputs();
}

}  // namespace netbake::generator::matlab
