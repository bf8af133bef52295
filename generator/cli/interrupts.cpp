#include "interrupts.hpp"

#include <atomic>
#include <chrono>
#include <csignal>

namespace netbake::cli {
namespace {

using std::chrono::steady_clock;

constexpr steady_clock::time_point never{};
std::atomic<steady_clock::time_point> first_interrupt{never};

void on_interrupt(int signal) {
    const steady_clock::time_point now = steady_clock::now();
    steady_clock::time_point first = never;
    const bool is_first = first_interrupt.compare_exchange_strong(first, now);
    // `timeout` and the like signal both a program and its process group, so one that follows at once is the same.
    const bool is_echo = now - first < std::chrono::seconds(1);
    if (is_first || is_echo) return;
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

}  // namespace

void catch_interrupts() {
    struct sigaction action{};
    action.sa_handler = on_interrupt;
    action.sa_flags = SA_RESTART;
    ::sigaction(SIGINT, &action, nullptr);
}

bool was_interrupted() { return first_interrupt.load() != never; }

}  // namespace netbake::cli
