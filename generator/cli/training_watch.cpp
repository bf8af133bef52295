#include "cli/training_watch.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>

#include <unistd.h>

#include <fmt/format.h>

#include "cli/console.hpp"

namespace netbake::cli {
namespace {

using std::chrono::steady_clock;

std::atomic<steady_clock::time_point> first_interrupt{};

/// A later Ctrl-C ends the program, for when one epoch is too long to wait for. One that follows at once does not,
/// because `timeout` and the like signal both a program and its process group.
void on_interrupt(int signal) {
    const steady_clock::time_point now = steady_clock::now();
    steady_clock::time_point first{};
    if (first_interrupt.compare_exchange_strong(first, now) || now - first < std::chrono::seconds(1)) return;
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void catch_interrupts() {
    struct sigaction action{};
    action.sa_handler = on_interrupt;
    action.sa_flags = SA_RESTART;
    ::sigaction(SIGINT, &action, nullptr);
}

bool is_on_terminal() { return ::isatty(STDERR_FILENO) != 0; }

}  // namespace

void training_watch::start(const generator::training_plan& plan) {
    restarts_ = plan.restarts;
    epochs_ = plan.settings.rules.epochs.value_or(*generator::default_rules(plan.settings.trainer).epochs);
    started_ = steady_clock::now();
    catch_interrupts();
}

generator::training_control training_watch::control() {
    generator::training_control hooks;
    hooks.should_stop = [this] { return was_interrupted() || (seconds_ && elapsed_seconds() >= *seconds_); };
    if (is_on_terminal()) hooks.on_progress = [this](const auto& progress) { show(progress); };
    return hooks;
}

generator::search_control training_watch::start_search() {
    catch_interrupts();
    generator::search_control hooks{.is_interrupted = was_interrupted};
    if (seconds_) hooks.seconds_left = [this, limit = *seconds_] { return limit - elapsed_seconds(); };
    hooks.on_progress = [this](const auto& progress) { show(progress); };
    return hooks;
}

bool training_watch::was_interrupted() { return first_interrupt.load() != steady_clock::time_point{}; }

double training_watch::elapsed_seconds() const {
    return std::chrono::duration<double>(steady_clock::now() - started_).count();
}

void training_watch::show(const generator::training_progress& progress) {
    const double of_run = static_cast<double>(progress.epoch) / (static_cast<double>(epochs_) + 1);
    draw_bar((static_cast<double>(progress.finished_runs) + of_run) / static_cast<double>(restarts_),
             fmt::format("run {}/{}, epoch {}, best error {:.3g}", progress.finished_runs + 1, restarts_,
                         progress.epoch, progress.score));
}

void training_watch::show(const generator::search_progress& progress) {
    if (const generator::candidate* const best = progress.new_best) {
        erase_bar();
        print_note(fmt::format("candidate {}: error {:.3g} at {} multiply-adds, {}", progress.tried, best->error(),
                               best->cost(), describe(*best)));
    }
    if (!is_on_terminal()) return;
    draw_bar(progress.done,
             progress.is_finishing ? "training the best on all rows" : fmt::format("candidate {}", progress.tried + 1));
}

void training_watch::draw_bar(double done, std::string_view caption) {
    const double now = elapsed_seconds();
    if (last_drawn_ > 0 && now - last_drawn_ < 0.1) return;
    last_drawn_ = now;

    constexpr std::size_t width = 20;
    const double filled = std::min(std::max(done, seconds_ ? now / *seconds_ : 0), 1.0);
    const std::string bar(static_cast<std::size_t>(filled * width), '#');
    std::fputs(fmt::format("\r[{:<{}}] {}\x1b[K", bar, width, caption).c_str(), stderr);
}

void training_watch::erase_bar() {
    if (last_drawn_ > 0) std::fputs("\r\x1b[K", stderr);
    last_drawn_ = 0;
}

}  // namespace netbake::cli
