#include "model_file/json_syntax.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "model_file/json_reader.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

using json = nlohmann::json;

class syntax_checker final : public json::json_sax_t {
public:
    syntax_checker(std::string_view text, std::string_view file_name) : text_(text), file_name_(file_name) {}

    bool null() override { return true; }
    bool boolean(bool) override { return true; }
    bool number_integer(number_integer_t) override { return true; }
    bool number_unsigned(number_unsigned_t) override { return true; }
    bool number_float(number_float_t, const string_t&) override { return true; }
    bool string(string_t&) override { return true; }
    bool binary(binary_t&) override { return true; }
    bool start_object(std::size_t) override { return enter(); }
    bool start_array(std::size_t) override { return enter(); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool key(string_t& name) override {
        if (open_.size() == 1) in_layers_ = name == "layers";
        if (!open_.back().insert(name).second)
            fail(file_name_, fmt::format("the key {} appears twice", in_quotes(name)));
        if (open_.back().size() > model_file_key_limit) {
            fail(file_name_, fmt::format("an object has more than the limit of {} keys", model_file_key_limit));
        }
        return true;
    }

    bool parse_error(std::size_t bytes_read, const std::string& token, const json::exception& problem) override {
        const std::string_view before = text_.substr(0, bytes_read - 1);
        const std::string line = fmt::format("{}:{}", file_name_, 1 + std::ranges::count(before, '\n'));
        if (bytes_read > text_.size()) fail(line, "the file is cut off: it ends too soon", "save or copy it again");
        if (problem.id == number_overflow) fail(line, fmt::format("{} is too large for a double", in_quotes(token)));

        const std::string_view found = text_.substr(before.find_last_of(" \t\r\n[{,:") + 1, 40);
        if (spells_non_finite(found)) fail(line, "a value is NaN or infinite, but every number must be finite");
        const std::string_view excerpt = found.substr(0, found.find_first_of("\r\n"));
        fail(line, fmt::format("this is not valid JSON at {}", in_quotes(excerpt)),
             "look for a missing or extra comma, bracket or double quote just before it");
    }

private:
    static constexpr int number_overflow = 406;

    /// Python and MATLAB write such values as bare words.
    static bool spells_non_finite(std::string_view text) {
        const std::string word = ascii_lowercase(text.substr(text.starts_with('-') ? 1 : 0));
        return word.starts_with("nan") || word.starts_with("inf");
    }

    bool enter() {
        if (in_layers_ && open_.size() == 2) ++layer_;
        open_.emplace_back();
        if (open_.size() > model_file_nesting_limit) {
            fail(file_name_, fmt::format("brackets are nested deeper than the limit of {}", model_file_nesting_limit));
        }
        return true;
    }

    bool leave() {
        open_.pop_back();
        return true;
    }

    [[noreturn]] void fail(std::string_view place, std::string_view problem, const std::string& hint = {}) const {
        const std::string layer = in_layers_ && open_.size() > 2 ? fmt::format("layer {}: ", layer_) : "";
        throw error(fmt::format("{}: {}{}", place, layer, problem), hint);
    }

    std::string_view text_;
    std::string_view file_name_;
    std::vector<std::set<std::string>> open_;  ///< the keys seen so far inside each open bracket
    bool in_layers_ = false;
    std::size_t layer_ = 0;
};

}  // namespace

void check_json_syntax(std::string_view text, const std::string& file_name) {
    if (text.find_first_not_of(" \t\r\n") == text.npos) throw error(file_name + ": the file is empty");
    if (text.find('\0') != text.npos) {
        throw error(file_name + ": the file holds zero bytes, so it is damaged, UTF-16 or not text",
                    "save it as UTF-8");
    }
    syntax_checker checker(text, file_name);
    json::sax_parse(text, &checker);
}

}  // namespace netbake::generator
