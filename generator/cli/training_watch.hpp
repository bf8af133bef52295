#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "fit/restarts.hpp"
#include "search/search.hpp"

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

    /// In place of `start` and `control`. The clock has run since the watch was made: a search plans to end on time.
    generator::search_control start_search();

    void erase_bar();
    static bool was_interrupted();

private:
    double elapsed_seconds() const;
    void show(const generator::training_progress& progress);
    void show(const generator::search_progress& progress);
    void draw_bar(double done, std::string_view caption);

    std::optional<double> seconds_;
    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
    std::size_t restarts_ = 1;
    std::size_t epochs_ = 1;
    double last_drawn_ = 0;  ///< in elapsed seconds; 0 while there is no bar
};

}  // namespace netbake::cli
