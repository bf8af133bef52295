#include "fit/trainer_settings.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <utility>
#include <variant>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// Each trainer with its default parameters, in the variant's order.
template <class... Trainers>
constexpr auto name_each(std::type_identity<std::variant<Trainers...>>) {
    return std::array{named<any_trainer>{Trainers::name, Trainers{}}...};
}

constexpr auto trainers = name_each(std::type_identity<any_trainer>{});
constexpr auto performance_names = std::to_array<named<performance>>(
    {{"mse", performance::mse}, {"sse", performance::sse}, {"huber", performance::huber}});
constexpr auto criterion_names =
    std::to_array<named<criterion>>({{"e_rme", criterion::e_rme}, {"e_max", criterion::e_max}});

constexpr allowed_values above_one{[](double x) { return x > 1; }, "a number above 1"};
constexpr allowed_values one_or_more{[](double x) { return x >= 1; }, "a number from 1 up"};
constexpr allowed_values shrinking{[](double x) { return x > 0 && x <= 1; }, "a number above 0 and at most 1"};
constexpr allowed_values fraction{[](double x) { return x >= 0 && x < 1; }, "a number from 0 to below 1"};

/// One field of a trainer or of its rules, seen as text.
struct parameter {
    std::string_view name;
    std::string value;
    std::function<void(std::string_view)> assign;
};

parameter real_parameter(std::string_view name, double& field, allowed_values allowed) {
    return {name, fmt::to_string(field),
            [=, &field](std::string_view text) { field = parse_real(text, name, allowed); }};
}

template <class Count>
parameter whole_parameter(std::string_view name, Count& field, std::uint64_t least) {
    return {name, fmt::to_string(field),
            [=, &field](std::string_view text) { field = parse_count(text, name, least); }};
}

template <class Value, std::size_t Count>
parameter named_parameter(std::string_view name, Value& field, const std::array<named<Value>, Count>& names) {
    return {name, std::string(name_in(names, field)),
            [=, &field](std::string_view text) { field = choose(names, text, name); }};
}

/// A trainer that has no choice of performance still takes the one it uses, as scripts from the toolbox state it.
parameter fixed_performance(const any_trainer& trainer) {
    const std::string_view only = name_in(performance_names, performance_of(trainer));
    return {"performance", std::string(only), [only, owner = name_of(trainer)](std::string_view text) {
                if (ascii_lowercase(text) == only) return;
                throw error(fmt::format("performance is {}, but {} always uses {}", in_quotes(text), owner, only),
                            "trainlm, trainscg and adam have a choice");
            }};
}

constexpr std::string_view huber_threshold_name = "huber_threshold";

/// A threshold means nothing under another loss, so setting one chooses Huber's.
parameter huber_threshold(double& threshold, performance& measure) {
    return {huber_threshold_name, fmt::to_string(threshold), [&threshold, &measure](std::string_view text) {
                threshold = parse_real(text, huber_threshold_name, above_zero);
                measure = performance::huber;
            }};
}

/// Fields that always come together are found by the first of them.
template <class Trainer>
std::vector<parameter> own_parameters(Trainer& trainer) {
    std::vector<parameter> list;
    const auto add = [&](parameter each) { list.push_back(std::move(each)); };
    if constexpr (requires { trainer.lr; }) add(real_parameter("lr", trainer.lr, above_zero));
    if constexpr (requires { trainer.lr_inc; }) {
        add(real_parameter("lr_inc", trainer.lr_inc, one_or_more));
        add(real_parameter("lr_dec", trainer.lr_dec, shrinking));
        add(real_parameter("max_perf_inc", trainer.max_perf_inc, one_or_more));
    }
    if constexpr (requires { trainer.mc; }) add(real_parameter("mc", trainer.mc, fraction));
    if constexpr (requires { trainer.delta0; }) {
        add(real_parameter("delta0", trainer.delta0, above_zero));
        add(real_parameter("delt_inc", trainer.delt_inc, one_or_more));
        add(real_parameter("delt_dec", trainer.delt_dec, shrinking));
        add(real_parameter("deltamax", trainer.deltamax, above_zero));
    }
    if constexpr (requires { trainer.sigma; }) {
        add(real_parameter("sigma", trainer.sigma, above_zero));
        add(real_parameter("lambda", trainer.lambda, above_zero));
    }
    if constexpr (requires { trainer.mu; }) {
        add(real_parameter("mu", trainer.mu, above_zero));
        add(real_parameter("mu_dec", trainer.mu_dec, shrinking));
        add(real_parameter("mu_inc", trainer.mu_inc, above_one));
        add(real_parameter("mu_max", trainer.mu_max, above_zero));
    }
    if constexpr (requires { trainer.beta1; }) {
        add(real_parameter("beta1", trainer.beta1, fraction));
        add(real_parameter("beta2", trainer.beta2, fraction));
        add(real_parameter("epsilon", trainer.epsilon, above_zero));
        add(whole_parameter("batch_size", trainer.batch_size, 1));
        add(whole_parameter("seed", trainer.seed, 0));
    }
    if constexpr (requires { trainer.weight_decay; })
        add(real_parameter("weight_decay", trainer.weight_decay, zero_or_more));
    if constexpr (requires { trainer.criterion; })
        add(named_parameter("criterion", trainer.criterion, criterion_names));
    if constexpr (requires { trainer.performance; }) {
        add(named_parameter("performance", trainer.performance, performance_names));
    } else {
        add(fixed_performance(trainer));
    }
    if constexpr (requires { trainer.huber_threshold; }) {
        add(huber_threshold(trainer.huber_threshold, trainer.performance));
    }
    return list;
}

/// The result points into the settings. Rules that are unset take their defaults here, to have a value to point to.
std::vector<parameter> parameters_of(trainer_settings& settings) {
    std::vector<parameter> list = std::visit([](auto& trainer) { return own_parameters(trainer); }, settings.trainer);
    const stop_rules defaults = default_rules(settings.trainer);
    const auto rule = [&](auto field) -> auto& {
        auto& value = settings.rules.*field;
        if (!value) value = defaults.*field;
        return *value;
    };
    list.push_back(whole_parameter("epochs", rule(&stop_rules::epochs), 0));
    list.push_back(real_parameter("goal", rule(&stop_rules::goal), zero_or_more));
    if (defaults.min_grad) list.push_back(real_parameter("min_grad", rule(&stop_rules::min_grad), zero_or_more));
    if (defaults.max_fail) list.push_back(whole_parameter("max_fail", rule(&stop_rules::max_fail), 1));
    return list;
}

}  // namespace

std::vector<std::string_view> trainer_names() {
    std::vector<std::string_view> names(trainers.size());
    std::ranges::transform(trainers, names.begin(), &named<any_trainer>::name);
    return names;
}

any_trainer trainer_named(std::string_view name) { return choose(trainers, name, option_text("algorithm")); }

std::string_view name_of(const any_trainer& trainer) { return trainers.at(trainer.index()).name; }

performance performance_of(const any_trainer& trainer) {
    const auto of = []<class Trainer>(const Trainer& each) {
        if constexpr (requires { each.performance; }) {
            return each.performance;
        } else {
            // The batch trainers among the others follow the older toolbox, which sums the squares.
            return std::is_same_v<Trainer, online> ? performance::mse : performance::sse;
        }
    };
    return std::visit(of, trainer);
}

stop_rules default_rules(const any_trainer& trainer) {
    return std::visit([]<class Trainer>(const Trainer&) { return Trainer::defaults; }, trainer);
}

void apply_setting(trainer_settings& settings, std::string_view assignment) {
    const std::size_t equals = assignment.find('=');
    if (equals == assignment.npos) {
        throw error(fmt::format("{} is {}, but must be NAME=VALUE", option_text("set"), in_quotes(assignment)),
                    "as in " + option_text("set", "max_fail=20"));
    }
    const std::string name = ascii_lowercase(assignment.substr(0, equals));
    std::vector<std::string_view> names;
    for (const parameter& each : parameters_of(settings)) {
        if (each.name == name) return each.assign(assignment.substr(equals + 1));
        names.push_back(each.name);
    }
    throw error(fmt::format("{} has no parameter {}", name_of(settings.trainer), in_quotes(name)),
                fmt::format("set {}, or choose another {}", one_of(names), option_text("algorithm")));
}

std::string describe_settings(trainer_settings settings, std::string_view left_out) {
    std::vector<std::string> words;
    for (const parameter& each : parameters_of(settings)) {
        const bool is_idle =
            each.name == huber_threshold_name && performance_of(settings.trainer) != performance::huber;
        if (each.name != left_out && !is_idle) words.push_back(fmt::format("{}={}", each.name, each.value));
    }
    return fmt::to_string(fmt::join(words, " "));
}

}  // namespace netbake::generator
