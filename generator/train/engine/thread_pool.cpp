#include "engine/thread_pool.hpp"

#include <chrono>

namespace netbake::generator {
namespace {

/// Waking a sleeping thread takes longer than the usual wait between rounds, so a thread first polls for this long.
constexpr std::chrono::microseconds polling_time{500};

/// Returns the new value.
unsigned await_change(const std::atomic<unsigned>& value, unsigned old) {
    const auto until = std::chrono::steady_clock::now() + polling_time;
    while (value == old && std::chrono::steady_clock::now() < until) std::this_thread::yield();
    value.wait(old);
    return value;
}

}  // namespace

thread_pool::thread_pool(std::size_t threads) : size_(threads) {
    for (std::size_t k = 1; k < threads; ++k) threads_.emplace_back([this, k] { serve(k); });
}

thread_pool::~thread_pool() { start_round(nullptr, nullptr); }

void thread_pool::start_round(task work, const void* context) {
    work_ = work;
    context_ = context;
    still_working_ = static_cast<unsigned>(threads_.size());
    ++rounds_started_;
    rounds_started_.notify_all();
}

void thread_pool::run(task work, const void* context) {
    start_round(work, context);
    work(context, 0);
    unsigned unfinished = still_working_;
    while (unfinished != 0) unfinished = await_change(still_working_, unfinished);
}

void thread_pool::serve(std::size_t thread) {
    unsigned round = 0;
    while (true) {
        round = await_change(rounds_started_, round);
        if (work_ == nullptr) return;
        work_(context_, thread);
        --still_working_;
        still_working_.notify_one();
    }
}

}  // namespace netbake::generator
