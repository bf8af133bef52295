#pragma once

/// What stands between the training threads and the caller: the time limit, and the callbacks with their promises.

#include <atomic>
#include <chrono>
#include <cstddef>
#include <exception>
#include <mutex>
#include <optional>

#include <netbake/generator/train.hpp>

#include "fit/restarts.hpp"
#include "search/search.hpp"

namespace netbake::generator::api {

class training_monitor {
public:
    /// The clock starts here. The callbacks must outlive the monitor.
    training_monitor(const training_callbacks& callbacks, std::optional<double> seconds)
        : callbacks_(callbacks), seconds_(seconds) {}

    /// For a network of fixed shape. `start_fit` follows once the plan is known.
    training_control control_of_fit();

    /// Starts the clock anew, since the limit on a fit is on its training alone.
    void start_fit(const training_plan& plan);

    /// A search plans its work so that the whole call ends on time.
    search_control control_of_search();

    /// Whether the caller, and not the time limit, has asked to stop.
    bool was_interrupted() const { return is_interrupted_; }

    /// Throws what a callback threw, if one did.
    void rethrow_failure() const;

private:
    using clock = std::chrono::steady_clock;

    double elapsed_seconds() const;
    bool ask_whether_to_stop();
    void observe(const training_progress& state);
    void observe(const search_progress& state);

    /// Calls `on_progress` with what `describe` gives, unless it was called a moment ago.
    template <class Describe>
    void report(const Describe& describe);

    /// Keeps an exception from the training threads, and ends training instead. The caller holds the mutex.
    template <class Call>
    void guard(const Call& call);

    const training_callbacks& callbacks_;
    std::optional<double> seconds_;
    clock::time_point started_ = clock::now();
    std::size_t run_count_ = 1;
    std::size_t epoch_limit_ = 1;
    std::atomic<bool> is_interrupted_ = false;

    std::mutex mutex_;  ///< held during every callback, and guards what follows
    std::optional<double> last_report_seconds_;
    std::optional<double> best_candidate_error_;
    std::exception_ptr failure_;
};

}  // namespace netbake::generator::api
