#include "engine/crew.hpp"

#include <chrono>

namespace netbake::generator {
namespace {

/// Polls before it sleeps, since waking a thread takes longer than the usual wait.
unsigned await_change(const std::atomic<unsigned>& value, unsigned old) {
    const auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(500);
    while (value == old && std::chrono::steady_clock::now() < until) std::this_thread::yield();
    value.wait(old);
    return value;
}

}  // namespace

crew::crew(std::size_t threads) : size_(threads) {
    for (std::size_t k = 1; k < threads; ++k) threads_.emplace_back([this, k] { serve(k); });
}

crew::~crew() {
    work_ = nullptr;
    ++rounds_started_;
    rounds_started_.notify_all();
}

void crew::run(task work, const void* context) {
    work_ = work, context_ = context;
    still_working_ = static_cast<unsigned>(threads_.size());
    ++rounds_started_;
    rounds_started_.notify_all();
    work(context, 0);
    for (unsigned left = still_working_; left != 0;) left = await_change(still_working_, left);
}

void crew::serve(std::size_t thread) {
    for (unsigned round = 0; round = await_change(rounds_started_, round), work_ != nullptr;) {
        work_(context_, thread);
        --still_working_;
        still_working_.notify_one();
    }
}

}  // namespace netbake::generator
