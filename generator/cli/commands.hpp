#pragma once

/// The commands, with their arguments as typed.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace netbake::cli {

using maybe_text = std::optional<std::string>;

struct output_arguments {
    std::vector<std::string> files;
    maybe_text name;
    maybe_text precision;
    maybe_text tolerance;
    bool trainable = false;

    std::vector<std::filesystem::path> paths() const { return {files.begin(), files.end()}; }
};

struct column_arguments {
    std::vector<std::string> targets;
    std::vector<std::string> ignored;
    maybe_text task;
};

struct trainer_arguments {
    maybe_text algorithm;
    std::vector<std::string> settings;
    maybe_text epochs;
    maybe_text goal;
};

struct train_arguments {
    std::string table;
    output_arguments output;
    column_arguments columns;
    maybe_text hidden;
    maybe_text activation;
    trainer_arguments trainer;
    maybe_text init;
    maybe_text scale;
    maybe_text split;
    maybe_text validation;
    maybe_text restarts;
    maybe_text seed;
    maybe_text threads;
    maybe_text time;
    bool json = false;
};

struct model_arguments {
    std::string file;
    std::vector<std::string> outputs;
};

struct predict_arguments {
    model_arguments model;
    std::string table;
    column_arguments columns;
    maybe_text precision;
    maybe_text calibration;
    bool json = false;
};

struct generate_arguments {
    model_arguments model;
    output_arguments output;
    maybe_text table;
    column_arguments columns;
    bool json = false;
};

struct inspect_arguments {
    model_arguments model;
    maybe_text table;
    column_arguments columns;
    maybe_text precision;
    bool json = false;
};

struct errsurf_arguments {
    std::string table;
    std::vector<std::string> outputs;
    column_arguments columns;
    maybe_text activation;
    maybe_text model;
    maybe_text weights;
    maybe_text x_range;
    maybe_text y_range;
    maybe_text points;
    bool draws_path = false;
    maybe_text start;
    trainer_arguments trainer;
};

void run_train(const train_arguments& arguments);
void run_predict(const predict_arguments& arguments);
void run_generate(const generate_arguments& arguments);
void run_inspect(const inspect_arguments& arguments);
void run_errsurf(const errsurf_arguments& arguments);

}  // namespace netbake::cli
