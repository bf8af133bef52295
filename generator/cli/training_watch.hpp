#pragma once

#include <chrono>
#include <optional>

#include "fit/restarts.hpp"

namespace netbake::cli {

/// What goes on around training: Ctrl-C, the time limit and, on a terminal, the progress bar.
class training_watch {
public:
    explicit training_watch(std::optional<double> seconds) : seconds_(seconds) {}
    ~training_watch() { erase_bar(); }
    training_watch(const training_watch&) = delete;
    training_watch& operator=(const training_watch&) = delete;

    /// Starts the clock. From here on Ctrl-C ends training, not the program.
    void start(const generator::training_plan& plan);

    generator::training_control control();
    void erase_bar();
    static bool was_interrupted();

private:
    double elapsed_seconds() const;
    void draw_bar(const generator::training_progress& progress);

    std::optional<double> seconds_;
    std::chrono::steady_clock::time_point started_;
    std::size_t restarts_ = 1;
    std::size_t epochs_ = 1;
    double last_drawn_ = 0;  ///< in elapsed seconds; 0 while there is no bar
};

}  // namespace netbake::cli
