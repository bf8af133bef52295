#include "source/expression_printer.hpp"

#include <map>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "source/literals.hpp"

namespace netbake::generator {
namespace {

using form = expression::form;

/// A part that is longer gets a name, which keeps the lines short.
constexpr std::size_t longest_unnamed = 40;

/// Prints each distinct part of an expression once, and names it if it is used again.
class printer {
public:
    printer(precision number_type, const dialect& words) : number_type_(number_type), words_(words) {}

    printed_expression print(const expression& result) && {
        const std::size_t last = enter(result);
        for (std::size_t id = 0; id < parts_.size(); ++id) {
            part& each = parts_[id];
            each.text = text_of(each);
            if (id != last && deserves_a_name(each)) name(each);
        }
        printed_.statements += fmt::format("    return {};\n", parts_[last].text);
        return std::move(printed_);
    }

private:
    struct part {
        form kind = form::constant;
        std::string symbol;
        std::vector<std::size_t> operands{};
        std::size_t uses = 0;
        std::string text{};
    };

    /// Lists the parts with each after its operands, and returns this one's place.
    std::size_t enter(const expression& each) {
        if (const auto known = by_address_.find(&each); known != by_address_.end()) return known->second;
        part fresh{each.kind, each.kind == form::constant ? number_literal(each.value, number_type_) : each.symbol};
        for (const auto& operand : each.operands) fresh.operands.push_back(enter(*operand));
        const auto [place, is_new] = by_content_.try_emplace({fresh.kind, fresh.symbol, fresh.operands}, parts_.size());
        if (is_new) {
            for (const std::size_t operand : fresh.operands) ++parts_[operand].uses;
            // A choice reads best between named values, and cppcheck misreads a product that stands in one.
            for (const std::size_t operand : fresh.operands) {
                if (fresh.kind == form::choice && parts_[operand].kind == form::product) ++parts_[operand].uses;
            }
            parts_.push_back(std::move(fresh));
        }
        by_address_[&each] = place->second;
        return place->second;
    }

    const part& operand(const part& whole, std::size_t k) const { return parts_[whole.operands[k]]; }

    /// Brackets keep the order that the formula chose. MISRA wants them wherever two kinds of operator meet.
    std::string bracketed(const part& whole, std::size_t k) const {
        const part& inner = operand(whole, k);
        const bool stands_alone =
            inner.kind == form::constant || inner.kind == form::variable || inner.kind == form::call;
        const bool goes_on =
            k == 0 && inner.kind == whole.kind && (inner.kind == form::sum || inner.kind == form::product);
        return stands_alone || goes_on ? inner.text : fmt::format("({})", inner.text);
    }

    std::string text_of(part& each) {
        switch (each.kind) {
        case form::constant: return each.symbol;
        case form::variable: return *printed_.variables.insert(each.symbol).first;
        case form::call: return call_text(each);
        case form::negation: return fmt::format("-{}", bracketed(each, 0));
        case form::choice:
            return fmt::format("{} ? {} : {}", bracketed(each, 0), bracketed(each, 1), bracketed(each, 2));
        default: break;
        }
        if (std::string fused = fused_text(each); !fused.empty()) {
            each.kind = form::call;
            return fused;
        }
        return fmt::format("{} {} {}", bracketed(each, 0), each.symbol, bracketed(each, 1));
    }

    std::string call_text(const part& call) {
        printed_.functions.insert(call.symbol);
        std::vector<std::string> arguments;
        arguments.reserve(call.operands.size());
        for (const std::size_t id : call.operands) arguments.push_back(parts_[id].text);
        return fmt::format("{}({})", words_.declared_name(call.symbol), fmt::join(arguments, ", "));
    }

    /// A sum with a product in it, as one multiply-add, which a C compiler makes only where it is told to. Otherwise
    /// nothing.
    std::string fused_text(const part& sum) const {
        if (sum.kind != form::sum || words_.is_plain()) return {};
        const auto is_product = [&](std::size_t k) {
            return operand(sum, k).kind == form::product && operand(sum, k).symbol == "*";
        };
        const bool adds = sum.symbol == "+";
        const std::size_t k = adds && is_product(0) ? 0 : 1;
        if (!is_product(k)) return {};
        const part& product = operand(sum, k);
        const std::string first = adds ? operand(product, 0).text : fmt::format("-({})", operand(product, 0).text);
        return fmt::format("BAKED_FMA({}, {}, {})", first, operand(product, 1).text, operand(sum, 1 - k).text);
    }

    static bool deserves_a_name(const part& each) {
        const bool is_a_number = each.kind != form::comparison;
        return is_a_number && !each.operands.empty() && (each.uses > 1 || each.text.size() > longest_unnamed);
    }

    void name(part& each) {
        const std::string variable = fmt::format("t{}", ++names_);
        printed_.statements +=
            fmt::format("    const {} {} = {};\n", type_name(element_of(number_type_)), variable, each.text);
        each.kind = form::variable;
        each.text = variable;
    }

    precision number_type_;
    const dialect& words_;
    printed_expression printed_;
    std::vector<part> parts_;
    std::map<const expression*, std::size_t> by_address_;
    std::map<std::tuple<form, std::string, std::vector<std::size_t>>, std::size_t> by_content_;
    std::size_t names_ = 0;
};

}  // namespace

printed_expression print_expression(const expression& result, precision number_type, const dialect& words) {
    return printer(number_type, words).print(result);
}

}  // namespace netbake::generator
