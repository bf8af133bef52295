#include "text/templates.hpp"

#include <stdexcept>

#include <fmt/format.h>

namespace netbake::generator {

std::string_view embedded_text(std::string_view file_name) {
    static const std::map<std::string_view, std::string_view> files{
#include "embedded_text.inc"
    };
    return files.at(file_name);
}

std::string fill_template(std::string_view file_name, const std::map<std::string_view, std::string>& values) {
    std::string_view rest = embedded_text(file_name);
    std::string text;
    for (std::size_t open = 0; (open = rest.find('@')) != rest.npos;) {
        const std::size_t close = rest.find('@', open + 1);
        const std::string_view hole = rest.substr(open + 1, close - open - 1);
        const auto value = values.find(hole);
        if (close == rest.npos || (!hole.empty() && value == values.end())) {
            throw std::logic_error(fmt::format("{} has no value for @{}@", file_name, hole));
        }
        text.append(rest.substr(0, open)).append(hole.empty() ? std::string_view("@") : value->second);
        rest.remove_prefix(close + 1);
    }
    return text.append(rest);
}

}  // namespace netbake::generator
