#include "training_monitor.hpp"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "arguments.hpp"

namespace netbake::generator::api {

template <class Call>
void training_monitor::guard(const Call& call) {
    if (failure_) return;
    try {
        call();
    } catch (...) {
        failure_ = std::current_exception();
        is_interrupted_ = true;
    }
}

template <class Describe>
void training_monitor::report(const Describe& describe) {
    constexpr double least_interval = 0.1;  // seconds: smooth to the eye, and no cost to a fast epoch
    const double now = elapsed_seconds();
    if (!callbacks_.on_progress) return;
    if (last_report_seconds_ && now - *last_report_seconds_ < least_interval) return;
    last_report_seconds_ = now;

    progress state = describe();
    const double share_of_time = seconds_ ? now / *seconds_ : 0;
    state.share_done = std::min(std::max(state.share_done, share_of_time), 1.0);
    guard([&] { callbacks_.on_progress(state); });
}

training_control training_monitor::control_of_fit() {
    training_control control;
    control.should_stop = [this] { return ask_whether_to_stop() || (seconds_ && elapsed_seconds() >= *seconds_); };
    if (callbacks_.on_progress) control.on_progress = [this](const training_progress& state) { observe(state); };
    return control;
}

void training_monitor::start_fit(const training_plan& plan) {
    run_count_ = plan.restarts;
    epoch_limit_ = plan.settings.rules.epochs.value_or(*default_rules(plan.settings.trainer).epochs);
    started_ = clock::now();
}

search_control training_monitor::control_of_search() {
    search_control control;
    control.is_interrupted = [this] { return ask_whether_to_stop(); };
    if (seconds_) control.seconds_left = [this] { return *seconds_ - elapsed_seconds(); };
    control.on_progress = [this](const search_progress& state) { observe(state); };
    return control;
}

void training_monitor::rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
}

double training_monitor::elapsed_seconds() const {
    return std::chrono::duration<double>(clock::now() - started_).count();
}

bool training_monitor::ask_whether_to_stop() {
    if (is_interrupted_ || !callbacks_.should_stop) return is_interrupted_;
    // A thread that finds another in a callback goes on training, and asks after its next epoch.
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return false;
    guard([&] {
        if (callbacks_.should_stop()) is_interrupted_ = true;
    });
    return is_interrupted_;
}

void training_monitor::observe(const training_progress& state) {
    const std::scoped_lock lock(mutex_);
    report([&] {
        const double share_of_run = static_cast<double>(state.epoch) / (static_cast<double>(epoch_limit_) + 1);
        // On a long table, the chosen run goes on beyond the limit of the first phase.
        const double runs_done = static_cast<double>(state.finished_runs) + std::min(share_of_run, 1.0);
        return progress{.share_done = runs_done / static_cast<double>(run_count_),
                        .best_error = state.score,
                        .description = fmt::format("run {}/{}, epoch {}, best error {:.3g}", state.finished_runs + 1,
                                                   run_count_, state.epoch, state.score)};
    });
}

void training_monitor::observe(const search_progress& state) {
    const std::scoped_lock lock(mutex_);
    if (const candidate* const best = state.new_best) {
        best_candidate_error_ = best->error();
        const std::string note = fmt::format("candidate {}: error {:.3g} at {} multiply-adds, {}", state.tried,
                                             best->error(), best->cost(), describe(*best));
        guard([&] { tell(callbacks_.on_note, note); });
    }
    report([&] {
        const std::string trying = fmt::format("candidate {}", state.tried + 1);
        return progress{.share_done = state.done,
                        .best_error = best_candidate_error_,
                        .description = state.is_finishing ? "training the best on all rows" : trying};
    });
}

}  // namespace netbake::generator::api
