#include "model_file/json_syntax.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "model/file_format.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

using json = nlohmann::json;

/// The library's id for the error "number overflow".
constexpr int number_overflow_id = 406;

/// How many bytes of bad text a message quotes.
constexpr std::size_t excerpt_length = 40;

// How many brackets are open around a key of the file itself, and around an item of one of its lists.
constexpr std::size_t root_depth = 1;
constexpr std::size_t list_depth = 2;

/// Python and MATLAB write such values as bare words.
bool spells_non_finite(std::string_view text) {
    if (text.starts_with('-')) text.remove_prefix(1);
    const std::string word = ascii_lowercase(text);
    return word.starts_with("nan") || word.starts_with("inf");
}

/// The library calls a member for each thing that it parses, and goes on while they return true.
class syntax_checker final : public json::json_sax_t {
public:
    syntax_checker(std::string_view text, std::string_view file_name) : text_(text), file_name_(file_name) {}

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
    bool string(string_t& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_object(std::size_t /*size*/) override { return open_bracket(); }
    bool start_array(std::size_t /*size*/) override { return open_bracket(); }
    bool end_object() override { return close_bracket(); }
    bool end_array() override { return close_bracket(); }

    bool key(string_t& name) override {
        if (depth() == root_depth) {
            root_key_ = name;
            item_number_ = 0;
        }
        std::set<std::string>& keys = keys_by_bracket_.back();
        const bool is_new = keys.insert(name).second;
        if (!is_new) fail(file_name_, fmt::format("the key {} appears twice", in_quotes(name)));
        if (keys.size() > model_file_key_limit)
            fail(file_name_, fmt::format("an object has more than the limit of {} keys", model_file_key_limit));
        return true;
    }

    /// `bytes_read` includes the byte that did not fit. The end of the text counts as one.
    bool parse_error(std::size_t bytes_read, const std::string& token, const json::exception& problem) override {
        const std::string_view before = text_.substr(0, bytes_read - 1);
        const std::string place = fmt::format("{}:{}", file_name_, 1 + std::ranges::count(before, '\n'));
        if (bytes_read > text_.size()) fail(place, "the file is cut off: it ends too soon", "save or copy it again");
        if (problem.id == number_overflow_id)
            fail(place, fmt::format("{} is too large for a double", in_quotes(token)));

        const std::size_t word_start = before.find_last_of(" \t\r\n[{,:") + 1;
        const std::string_view excerpt = first_line_of(text_.substr(word_start, excerpt_length));
        if (spells_non_finite(excerpt)) fail(place, "a value is NaN or infinite, but every number must be finite");
        fail(place, fmt::format("this is not valid JSON at {}", in_quotes(excerpt)),
             "look for a missing or extra comma, bracket or double quote just before it");
    }

private:
    std::size_t depth() const { return keys_by_bracket_.size(); }

    bool open_bracket() {
        if (depth() == list_depth) ++item_number_;
        keys_by_bracket_.emplace_back();
        if (depth() > model_file_nesting_limit)
            fail(file_name_, fmt::format("brackets are nested deeper than the limit of {}", model_file_nesting_limit));
        return true;
    }

    bool close_bracket() {
        keys_by_bracket_.pop_back();
        return true;
    }

    /// "layer 2: " or "step 2: " inside one, and otherwise nothing.
    std::string current_item() const {
        if (depth() <= list_depth) return "";
        if (root_key_ == "layers") return fmt::format("layer {}: ", item_number_);
        if (root_key_ == "steps") return fmt::format("step {}: ", item_number_);
        return "";
    }

    [[noreturn]] void fail(std::string_view place, std::string_view problem, const std::string& hint = {}) const {
        throw error(fmt::format("{}: {}{}", place, current_item(), problem), hint);
    }

    std::string_view text_;
    std::string_view file_name_;
    std::vector<std::set<std::string>> keys_by_bracket_;  ///< for each open bracket, the keys seen in it so far
    std::string root_key_;                                ///< the file's own key whose value is being read
    std::size_t item_number_ = 0;                         ///< within that value, from 1
};

}  // namespace

void check_json_syntax(std::string_view text, const std::string& file_name) {
    if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) throw error(file_name + ": the file is empty");
    if (text.find('\0') != std::string_view::npos)
        throw error(file_name + ": the file holds zero bytes, so it is damaged, UTF-16 or not text",
                    "save it as UTF-8");
    syntax_checker checker(text, file_name);
    json::sax_parse(text, &checker);
}

}  // namespace netbake::generator
