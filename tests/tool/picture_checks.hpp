#pragma once

/// What the tests of reports and of error surfaces share.

#include <string>
#include <string_view>

#include "tool/session.hpp"

namespace netbake::testing {

/// Gives the file, after checking that it draws only finite numbers, runs nothing and fetches nothing.
inline std::string read_picture(const session& user, const std::string& name) {
    std::string text = user.read(name);
    for (const char* part :
         {"<script", "<img", "src=", "href=", "url(", "nan ", "nan\"", "inf ", "inf\"", ">nan", ">inf"}) {
        INFO(name, " holds ", std::string(part));
        CHECK_FALSE(contains(text, part));
    }
    return text;
}

/// y = 2 logsig(0) + 3 logsig(0), whatever the input.
inline constexpr std::string_view constant_model = R"({"format": "netbake", "version": 1, "layers": [
    {"weights": [[0], [0]], "bias": [0, 0], "activation": "logsig"}, {"weights": [[2, 3]], "activation": "linear"}]})";

}  // namespace netbake::testing
