#pragma once

#include <atomic>
#include <cstddef>
#include <thread>
#include <vector>

namespace netbake::generator {

/// Threads that share the work of one training run, in rounds too short to start a thread for.
class crew {
public:
    /// The calling thread is one of them.
    explicit crew(std::size_t threads);
    crew(const crew&) = delete;
    crew& operator=(const crew&) = delete;
    ~crew();

    std::size_t size() const { return size_; }

    /// Calls f(k) on thread k for each thread, and waits for them all.
    template <class F>
    void run(const F& f) {
        run([](const void* context, std::size_t k) { (*static_cast<const F*>(context))(k); }, &f);
    }

private:
    using task = void (*)(const void* context, std::size_t thread);

    void run(task work, const void* context);
    void serve(std::size_t thread);

    std::size_t size_;
    task work_ = nullptr;  ///< null asks the threads to end
    const void* context_ = nullptr;
    std::atomic<unsigned> rounds_started_ = 0, still_working_ = 0;
    std::vector<std::jthread> threads_;
};

}  // namespace netbake::generator
