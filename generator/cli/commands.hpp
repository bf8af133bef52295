#pragma once

/// The commands. Each fills the API's options from its flags, makes one call, and prints the result.
///
/// They know nothing of the parser, whose header is slow to compile; flags.cpp alone does.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <netbake/generator.hpp>

namespace netbake::cli {

namespace api = generator::api;

struct model_argument {
    std::string file;
    api::load_options options;

    api::model load() const { return api::load(file, options); }
};

struct train_command {
    std::vector<std::string> tables;
    std::optional<std::string> init;
    api::train_options options;
    bool json = false;
};

struct predict_command {
    model_argument model;
    std::string table;
    api::predict_options options;
    bool json = false;
};

struct generate_command {
    model_argument model;
    api::output_options output;
    api::save_options options;
    bool json = false;
};

struct inspect_command {
    model_argument model;
    api::inspect_options options;
    bool json = false;
};

struct errsurf_command {
    std::string table;
    std::optional<std::string> model;
    api::surface_options options;
};

void run(train_command command);
void run(predict_command command);
void run(generate_command command);
void run(inspect_command command);
void run(errsurf_command command);

}  // namespace netbake::cli
