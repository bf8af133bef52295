#include "emit/c/traced.hpp"

#include <map>

#include <fmt/args.h>
#include <fmt/format.h>

#include "emit/source_text.hpp"

namespace netbake::generator {
namespace {

using binding = expression::binding;

/// Prints each distinct part once, and names it if it is used again or would make a long line.
class statement_printer {
public:
    statement_printer(const expression& result, precision number_type, std::string_view lead, std::size_t indent)
        : number_type_(number_type), margin_(indent, ' ') {
        const std::size_t last = enter(result);
        for (std::size_t id = 0; id < parts_.size(); ++id) print(parts_[id], id == last);
        text += fmt::format("{}{} {};\n", margin_, lead, parts_[last].text);
    }

    std::string text;

private:
    struct part {
        std::string text;
        binding strength;
        std::vector<std::size_t> operands;
        std::size_t uses = 0;
        std::string factors{};  ///< of a product that has no name, as two arguments
    };

    std::string literal(double value) const {
        if (std::isinf(value)) return value < 0 ? "-baked_infinity()" : "baked_infinity()";
        return number_literal(value, number_type_);
    }

    std::size_t enter(const expression& each) {
        if (const auto known = by_address_.find(&each); known != by_address_.end()) return known->second;
        part fresh{each.form.empty() ? literal(each.constant) : each.form, each.strength, {}};
        for (const auto& operand : each.operands) fresh.operands.push_back(enter(*operand));
        const auto [place, is_new] = by_content_.try_emplace({fresh.text, fresh.operands}, parts_.size());
        if (is_new) {
            for (const std::size_t operand : fresh.operands) ++parts_[operand].uses;
            parts_.push_back(std::move(fresh));
        }
        return by_address_[&each] = place->second;
    }

    /// Brackets keep the order of operations that the formula chose.
    std::string operand_text(const part& whole, std::size_t k) const {
        const part& operand = parts_[whole.operands[k]];
        const bool is_looser = k == 0 && whole.operands.size() > 1 ? operand.strength > whole.strength
                                                                   : operand.strength >= whole.strength;
        return whole.strength != binding::call && is_looser ? fmt::format("({})", operand.text) : operand.text;
    }

    /// C compilers fuse a product with a sum only where they are told to.
    bool fuse(part& sum) const {
        if (sum.strength != binding::sum) return false;
        const part &left = parts_[sum.operands[0]], &right = parts_[sum.operands[1]];
        const bool adds = sum.text == "{} + {}";
        if (adds && !left.factors.empty()) {
            sum.text = fmt::format("BAKED_FMA({}, {})", left.factors, right.text);
        } else if (!right.factors.empty()) {
            sum.text = fmt::format("BAKED_FMA({}{}, {})", adds ? "" : "-1 * ", right.factors, left.text);
        } else {
            return false;
        }
        sum.strength = binding::call;
        return true;
    }

    void print(part& each, bool is_result) {
        if (each.operands.empty()) return;
        if (each.text == "{} * {}")
            each.factors = fmt::format("{}, {}", operand_text(each, 0), parts_[each.operands[1]].text);
        if (!fuse(each)) {
            fmt::dynamic_format_arg_store<fmt::format_context> operands;
            for (std::size_t k = 0; k < each.operands.size(); ++k) operands.push_back(operand_text(each, k));
            each.text = fmt::vformat(each.text, operands);
        }
        if (is_result || each.strength == binding::comparison || (each.uses == 1 && each.text.size() < 45)) return;
        const std::string name = fmt::format("t{}", ++names_);
        text += fmt::format("{}const baked_scalar {} = {};\n", margin_, name, each.text);
        each = {name, binding::call, {}};
    }

    precision number_type_;
    std::string margin_;
    std::vector<part> parts_;
    std::map<const expression*, std::size_t> by_address_;
    std::map<std::pair<std::string, std::vector<std::size_t>>, std::size_t> by_content_;
    std::size_t names_ = 0;
};

}  // namespace

std::string c_statements(const expression& result, precision number_type, std::string_view lead, std::size_t indent) {
    return statement_printer(result, number_type, lead, indent).text;
}

}  // namespace netbake::generator
