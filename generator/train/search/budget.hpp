// How much a search may still do. Work is counted in multiply-adds of training, or in what takes as long as they do.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <utility>

namespace netbake::generator {

/// Roughly what one core does in a second.
inline constexpr double work_per_second = 4e10;

/// With fewer epochs than this, a trained network could not adapt to new rows.
inline constexpr double fewest_finishing_epochs = 12;

/// The value rounded down, and kept within the limits.
inline std::size_t count_within(double value, std::size_t least, std::size_t most) {
    return static_cast<std::size_t>(std::clamp(value, static_cast<double>(least), static_cast<double>(most)));
}

/// A fixed amount of work, which gives the same search on any number of threads; or else the time to a deadline, at
/// the pace so far.
class search_budget {
public:
    /// Either function may be empty. With `seconds_left`, the deadline replaces the amount of work.
    search_budget(double work, std::size_t threads, std::function<double()> seconds_left,
                  std::function<bool()> is_interrupted)
        : seconds_left_(std::move(seconds_left)),
          is_interrupted_(std::move(is_interrupted)),
          expected_pace_(work_per_second * static_cast<double>(threads)),
          work_(work) {}

    bool is_timed() const { return static_cast<bool>(seconds_left_); }

    /// The work that is left. Past a deadline it is negative.
    double left() const { return is_timed() ? spare_seconds() * pace() : work_ - spent_; }
    double total() const { return spent_ + left(); }
    double share_spent() const { return left() > 0 ? spent_ / total() : 1; }

    /// Safe on several threads at once.
    bool must_stop() const { return (is_interrupted_ && is_interrupted_()) || (is_timed() && spare_seconds() <= 0); }

    void spend(double work) { spent_ += work; }

    /// Sets aside time for what follows the search.
    void end_early_by(double seconds) { closing_seconds_ = seconds; }

private:
    using clock = std::chrono::steady_clock;

    double spare_seconds() const { return seconds_left_() - closing_seconds_; }

    /// Work per second.
    double pace() const {
        if (spent_ <= 0) return expected_pace_;
        const std::chrono::duration<double> elapsed = clock::now() - started_;
        return spent_ / elapsed.count();
    }

    std::function<double()> seconds_left_;
    std::function<bool()> is_interrupted_;
    double expected_pace_;
    double work_;
    double spent_ = 0;
    double closing_seconds_ = 0;
    clock::time_point started_ = clock::now();
};

}  // namespace netbake::generator
