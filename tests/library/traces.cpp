// The classic trainers follow the recorded runs in tests/traces, state by state.

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <netbake/netbake.hpp>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "library/trace_files.hpp"

using namespace netbake;
using netbake::testing::read_trace;
using nlohmann::json;

namespace {

/// The tolerance is relative for numbers above 1, and absolute for the others.
template <class Values>
void check_close(const Values& got, const json& expected, double tolerance) {
    REQUIRE(got.size() == expected.size());
    for (std::size_t i = 0; i < got.size(); ++i) {
        const double wanted = expected[i];
        CHECK(std::abs(got[i] - wanted) <= tolerance * std::max(1.0, std::abs(wanted)));
    }
}

template <class Network>
auto samples_of(const json& inputs, const json& targets) {
    std::vector<typename Network::sample> samples(inputs.size());
    for (std::size_t q = 0; q < samples.size(); ++q) {
        inputs[q].get_to(samples[q].input);
        targets[q].get_to(samples[q].target);
    }
    return samples;
}

/// Sets the parameter from the run's, if the trainer has one of that name.
#define TAKE(parameter) \
    if constexpr (requires { trainer.parameter; }) params.at(#parameter).get_to(trainer.parameter)

template <class Trainer>
Trainer trainer_from(const json& params) {
    Trainer trainer;
    TAKE(lr);
    TAKE(mc);
    TAKE(lr_inc);
    TAKE(lr_dec);
    TAKE(max_perf_inc);
    TAKE(delta0);
    TAKE(delt_inc);
    TAKE(delt_dec);
    TAKE(deltamax);
    TAKE(sigma);
    TAKE(lambda);
    TAKE(mu);
    TAKE(mu_dec);
    TAKE(mu_inc);
    TAKE(mu_max);
    if constexpr (requires { trainer.performance; }) {
        if (params["performance"] == "sse") trainer.performance = performance::sse;
    }
    if constexpr (requires { trainer.criterion; }) {
        if (params["criterion"] == "e_max") trainer.criterion = criterion::e_max;
    }
    return trainer;
}

/// A report's figures, under the names that a trace gives them.
std::map<std::string, double> figures_of(const epoch_report& r) {
    return {{"error", r.error},
            {"validation_error", r.validation_error.value_or(0)},
            {"lr", r.lr},
            {"lambda", r.lambda},
            {"mu", r.mu},
            {"alpha", r.alpha},
            {"beta", r.beta},
            {"gamma", r.gamma},
            {"e_rme", r.e_rme},
            {"e_max", r.e_max},
            {"rejected", r.rejected},
            {"indefinite", r.indefinite},
            {"capped", r.capped},
            {"mu_increases", r.mu_increases}};
}

/// Compares each of the trace's lists with the reports from state `first` on.
void check_history(const std::vector<epoch_report>& history, const json& expected, std::size_t first,
                   double tolerance) {
    for (const auto& [name, values] : expected.items()) {
        REQUIRE(history.size() == first + values.size());
        for (std::size_t k = 0; k < values.size(); ++k) {
            const double wanted = values[k];
            CHECK(std::abs(figures_of(history[first + k]).at(name) - wanted) <= tolerance * std::abs(wanted));
        }
    }
}

/// Returns whether the run is one of this trainer's.
template <class Network, class Trainer>
bool check_run(const json& trace, const json& run) {
    if (run["algorithm"].get<std::string>() != Trainer::name) return false;
    const json& params = run["params"];
    const double tolerance = trace["tolerance"];
    const auto samples = samples_of<Network>(trace["inputs"], trace["targets"]);
    auto validation = samples_of<Network>(trace["validation_inputs"], trace["validation_targets"]);
    if (!run["use_validation"].get<bool>()) validation.clear();
    Network start;
    trace["initial_weights"].get_to(start.parameters);
    const stop_rules rules{.epochs = params["epochs"].get<std::size_t>(),
                           .goal = params["goal"].get<double>(),
                           .min_grad = params.value("min_grad", 0.0),
                           .max_fail = params.value("max_fail", 0U)};

    std::vector<epoch_report> history;
    Network last;
    const auto fit = train(start, samples, trainer_from<Trainer>(params), rules, validate_on(validation),
                           on_epoch([&](const epoch_report& report, const Network& net) {
                               history.push_back(report);
                               last = net;
                           }));

    const std::array reasons{"goal", "epochs", "min_grad", "mu_max", "validation"};  // in stop_reason's order
    CHECK(run["stop"] == reasons.at(static_cast<std::size_t>(fit.stopped_by)));
    CHECK(run["epochs_run"] == fit.epochs);
    CHECK(run["returned_epoch"] == fit.chosen_epoch);
    check_history(history, run["series"], 0, tolerance);
    check_history(history, run["steps"], 1, tolerance);
    check_close(last.parameters, run["final_weights"], tolerance);
    check_close(fit.net.parameters, run["returned_weights"], tolerance);
    return true;
}

template <class Network, class... Trainers>
void check_runs(const json& trace) {
    for (const json& run : trace["runs"]) {
        INFO(run["name"].dump());
        CHECK((check_run<Network, Trainers>(trace, run) || ...));
    }
}

/// With an error of 1 in one output alone, the gradient of the summed squares is -2 times that output's row of J.
template <class Network>
void check_jacobian(const Network& net, std::span<const typename Network::sample> samples, const json& rows) {
    REQUIRE(rows.size() == samples.size() * Network::output_count);
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const auto& x = samples[row / Network::output_count].input;
        std::array<typename Network::sample, 1> probe{{{x, net(x)}}};
        probe[0].target[row % Network::output_count] += 1;
        auto slopes = assess(net, probe, performance::sse).gradient;
        for (double& slope : slopes) slope /= -2;
        check_close(slopes, rows[row], 1e-13);
    }
}

template <class Network>
void check_trace(const json& trace) {
    Network net;
    trace["initial_weights"].get_to(net.parameters);
    const auto samples = samples_of<Network>(trace["inputs"], trace["targets"]);
    for (std::size_t q = 0; q < samples.size(); ++q) {
        check_close(net(samples[q].input), trace["at_start"]["outputs"][q], 1e-14);
    }
    const auto start = assess(net, samples);
    CHECK(start.error == doctest::Approx(trace["at_start"]["mse"].get<double>()).epsilon(1e-13));
    check_close(start.gradient, trace["at_start"]["mse_gradient"], 1e-13);
    check_jacobian(net, std::span(samples).first(2), trace["at_start"]["jacobian_first_two_samples"]);

    check_runs<Network, online, trainbp, trainbpx, traingd, traingdm, traingda, traingdx, trainrp, trainscg, trainlm,
               trainbr>(trace);
}

}  // namespace

TEST_CASE("every run of the 1-4-1 trace") {
    check_trace<network<double, input<1>, dense<4, tansig>, dense<1, purelin>>>(read_trace("curve_1_4_1"));
}

TEST_CASE("every run of the 3-5-4-2 trace") {
    check_trace<network<double, input<3>, dense<5, tansig>, dense<4, logsig>, dense<2, purelin>>>(
        read_trace("mixed_3_5_4_2"));
}

TEST_CASE("the lecture's steps, to full precision") {
    const json trace = read_trace("textbook_example");
    network<double, input<1>, dense<4, logsig, no_bias>, dense<1, logsig, no_bias>> net;
    trace["initial_weights"].get_to(net.parameters);
    for (const json& step : trace["steps"]) {
        const double x = step["input"];
        check_close(net({x}), json::array({step["output"]}), trace["tolerance"]);
        learn(net, {{x}, {step["target"].get<double>()}}, trace["lr"].get<double>());
        check_close(net.parameters, step["weights_after"], trace["tolerance"]);
    }
}
