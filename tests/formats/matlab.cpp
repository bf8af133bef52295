#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>

#include <zlib.h>

#include "formats.hpp"
#include "matlab/matlab.hpp"
#include "model/layer_stack.hpp"
#include "passes/tidy_import.hpp"
#include "support/error.hpp"
#include "support/failure.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using numbers = std::vector<double>;
using std::string;

namespace {

void check_gives(const model& read, const numbers& inputs, const numbers& expected) {
    REQUIRE(read.network.input_count() == inputs.size());
    const numbers outputs = evaluate(read.network, inputs);
    REQUIRE(outputs.size() == expected.size());
    for (std::size_t k = 0; k < outputs.size(); ++k) CHECK(outputs[k] == doctest::Approx(expected[k]).epsilon(1e-12));
}

string replaced(string text, std::string_view old, std::string_view with) {
    REQUIRE(contains(text, old));
    return text.replace(text.find(old), old.size(), with);
}

model from_m(const string& text) { return tidy_import(matlab::parse_function(text, "n.m")); }
model from_mat(const string& bytes) { return tidy_import(matlab::parse_saved_network(bytes, "n.mat")); }

string refusal(model (*read)(const string&), const string& file) {
    try {
        read(file);
    } catch (const error& failure) {
        return string(failure.what()) + " | " + failure.hint();
    }
    return {};
}

const char* const matrix_form = R"(function [y1] = f(x1)
% x = Qx3 matrix, input #1
pick.keep = [1 3];
in.xoffset = [0;10]; in.gain = [0.2;0.5]; in.ymin = -1;
out.xoffset = 100; out.gain = 0.02; out.ymin = -1;
b1 = [0.1;-0.2]; IW = [1 -2;0.5 0.25]; b2 = 0.3; LW = [2 -1];
Q = size(x1,1);
x1 = x1';
p = mapminmax_apply(choose(x1,pick),in);
a1 = squash(repmat(b1,1,Q) + IW*p);
a2 = repmat(b2,1,Q) + LW*a1;
y1 = back(a2,out)';
end
function v = choose(u,s), v = u(s.keep,:); end
function v = mapminmax_apply(u,s), v = bsxfun(@times,bsxfun(@minus,u,s.xoffset),s.gain) + s.ymin; end
function v = squash(u,~), v = 2./(1+exp(-2*u))-1; end
function u = back(v,s), u = bsxfun(@rdivide,v - s.ymin,s.gain) + s.xoffset; end
)";

/// What that function, and the saved network below, give for 2.5, anything, 13.
double expected_output() { return (0.3 + 2 * std::tanh(-1.4) - std::tanh(-0.325) + 1) * 50 + 100; }

string one_layer(const string& body) {
    return "function y = f(x)\nW = [1 0;0 1];\ny = g(W*x);\nfunction a = g(n,~)\n" + body;
}

/// Writes the elements of a MAT-file.
struct mat_writer {
    bool is_big_endian = false;
    using fields = std::map<string, string>;

    string word(std::uint64_t value, int size = 4) const {
        string bytes;
        for (int k = 0; k < size; ++k) bytes += static_cast<char>(value >> 8 * (is_big_endian ? size - 1 - k : k));
        return bytes;
    }
    string element(std::size_t type, const string& data) const {
        if (!data.empty() && data.size() <= 4)
            return word(data.size() << 16U | type) + data + string(4 - data.size(), 0);
        return word(type) + word(data.size()) + data + string((8 - data.size() % 8) % 8, 0);
    }
    string array(std::size_t kind, std::size_t rows, std::size_t columns, const string& rest,
                 const string& name = "") const {
        return element(
            14, element(6, word(kind) + word(0)) + element(5, word(rows) + word(columns)) + element(1, name) + rest);
    }
    string reals(const numbers& by_columns, std::size_t columns = 1) const {
        string data;
        for (const double value : by_columns) data += word(std::bit_cast<std::uint64_t>(value), 8);
        return array(6, by_columns.size() / columns, columns, element(9, data));
    }
    string small(char value) const { return array(6, 1, 1, element(2, string(1, value))); }
    string text(const string& letters) const { return array(4, 1, letters.size(), element(16, letters)); }
    string cell(const std::vector<string>& items) const {
        string all;
        for (const string& item : items) all += item.empty() ? element(14, "") : item;
        return array(1, items.size(), 1, all);
    }
    string record(const fields& members, const string& name = "", const string& class_name = "") const {
        string names, values;
        for (const auto& [key, value] : members) names += key + string(32 - key.size(), 0), values += value;
        const string rest = element(5, word(32)) + element(1, names) + values;
        return class_name.empty() ? array(2, 1, 1, rest, name) : array(3, 1, 1, element(1, class_name) + rest, name);
    }
    string packed(const string& variable) const {
        uLongf size = compressBound(variable.size());
        string bytes(size, 0);
        compress(reinterpret_cast<Bytef*>(bytes.data()), &size, reinterpret_cast<const Bytef*>(variable.data()),
                 variable.size());
        return word(15) + word(size) + bytes.substr(0, size);
    }
    string file(const string& variables, std::uint64_t version = 0x100) const {
        return string(124, ' ') + word(version, 2) + word('M' << 8 | 'I', 2) + variables;
    }

    string link(char delay = 0) const { return record({{"delays", small(delay)}, {"weightFcn", text("dotprod")}}); }
    string layer(char size, const string& function) const {
        return record({{"size", small(size)}, {"netInputFcn", text("netsum")}, {"transferFcn", text(function)}});
    }

    /// The input's scaling is in the newer form, and the output's in the older.
    string network(fields changes = {}, const string& name = "net") const {
        const string in = record({{"xoffset", reals({0, 10})}, {"gain", reals({0.2, 0.5})}, {"ymin", reals({-1})}});
        const string out =
            record({{"xmin", small(100)}, {"xmax", reals({200})}, {"ymin", reals({-1})}, {"ymax", small(1)}});
        const string input = record(
            {{"size", small(3)},
             {"range", reals({0, 7, 10, 10, 7, 14}, 2)},
             {"processFcns", cell({text("mapstd"), text("removeconstantrows"), text("mapminmax")})},
             {"processSettings", cell({record({{"no_change", small(1)}}), record({{"keep", reals({1, 3}, 2)}}), in})}});
        const string output = record({{"processFcns", cell({text("mapminmax")})}, {"processSettings", cell({out})}});
        changes.merge(fields{{"numInputs", small(1)},
                             {"numLayers", small(2)},
                             {"inputs", cell({input})},
                             {"layers", cell({layer(2, "tansig"), layer(1, "purelin")})},
                             {"outputs", cell({"", output})},
                             {"biasConnect", reals({1, 1})},
                             {"inputConnect", reals({1, 0})},
                             {"layerConnect", reals({0, 1, 0, 0}, 2)},
                             {"outputConnect", reals({0, 1}, 2)},
                             {"inputWeights", cell({link(), link()})},
                             {"layerWeights", cell({link(), link(), "", ""})},
                             {"IW", cell({reals({1, 0.5, -2, 0.25}, 2), reals({4, 0}, 2)})},
                             {"LW", cell({"", reals({2, -1}, 2), "", ""})},
                             {"b", cell({reals({0.1, -0.2}), reals({0.3})})}});
        return record(changes, name, "network");
    }
};

}  // namespace

TEST_CASE("genFunction's matrix form is a plain chain that keeps its full input width") {
    const scratch_folder folder;
    const model read = load_model(folder.write("n.m", matrix_form));
    check_gives(read, {2.5, 99, 13}, {expected_output()});
    CHECK(layer_sizes(to_layer_stack(read.network).layers) == "3-2-1");
    check_gives(
        from_m(
            "function y = f(x)\r\n% x = 3xQ matrix, input #1\r\nkeep = [1 3]; W = [1 1];\r\n%{\r\nW = [5 5];\r\n%}\r\n"
            "y = W* ...\r\nx(keep,:);\r\n"),
        {1, 99, 2}, {3});
    const model whole = from_m(replaced(matrix_form, "choose(x1,pick)", "x1"));
    REQUIRE(whole.input_ranges.size() == 2);
    CHECK(whole.input_ranges[1].low == 10);
    CHECK(whole.input_ranges[1].high == 14);
}

TEST_CASE("the cell form takes several inputs, outputs and paths") {
    check_gives(from_m(R"(function [Y,Xf] = f(X,~)
        c = iscell(X); if ~c, X = {X}; end;
        T = size(X,2);
        if ~isempty(X), Q = size(X{1},2); else Q = 0; end
        Y = cell(2,T);
        for t=1:T
            a1 = repmat(1,1,Q) + [1 2]*X{1,t} + 10*X{2,t};
            Y{1,t} = 2*a1 + 100*X{2,t};
            Y{2,t} = a1;
        end
        Xf = cell(2,0);
        if ~c, Y = cell2mat(Y); end)"),
                {1, 2, 3}, {372, 36});
}

TEST_CASE("a helper is known by its formula") {
    const double low = std::exp(-4), high = std::exp(-0.25), odds = std::exp(2.5);
    const std::map<string, numbers> cases{
        {"a = n;", {-2, 0.5}},
        {"a = 1./(1+exp(-n));", {1 / (1 + std::exp(2)), 1 / (1 + std::exp(-0.5))}},
        {"a = max(0,n); a(isnan(n)) = nan;", {0, 0.5}},
        {"a = max(0,min(1,n));", {0, 0.5}},
        {"a = max(-1,min(1,n));", {-1, 0.5}},
        {"a = max(0,1-abs(n));", {0, 0.5}},
        {"a = n./(1+abs(n));", {-2.0 / 3, 1.0 / 3}},
        {"s = n.*n; a = sign(n).*s./(1+s);", {-0.8, 0.2}},
        {"a = exp(-(n.*n));", {low, high}},
        {"m = min(abs(n),[],1); e = exp(-n.*n+m.*m); s = sum(e,1); a = e./s; a(:,s==0) = 0;",
         {low / (low + high), high / (low + high)}},
        {"e = exp(n-max(n,[],1)); s = sum(e,1); s(s==0) = 1; a = e./s;", {1 / (1 + odds), odds / (1 + odds)}},
    };
    for (const auto& [body, expected] : cases) check_gives(from_m(one_layer(body)), {-2, 0.5}, expected);

    const model restored =
        from_m(one_layer("Q = size(n,2); a = nan(3,Q,'like',n); a([1 3],:) = n; a(2,:) = repmat(7,1,Q);"));
    check_gives(restored, {-2, 0.5}, {-2, 7, 0.5});
    CHECK(layer_sizes(to_layer_stack(restored.network).layers) == "2-3");
}

TEST_CASE("code that is not understood is refused by line") {
    const auto edited = [](std::string_view old, std::string_view with) {
        return refusal(from_m, replaced(matrix_form, old, with));
    };
    check_says(edited("exp(-2*u)", "exp(-3*u)"), "n.m:16: squash has been edited");
    check_says(edited("x1 = x1';", "x1 = log(x1');"), "n.m:8: the statement \"x1 = log(x1');\"");
    check_says(edited("x1 = x1';", "load more"), "n.m:8: the statement");
    check_says(edited("[2 -1]", "[2 - 1]"), "n.m:6: the statement");
    check_says(edited("[2 -1]", "[2 -1 3]"), "n.m:11: the weights are 1x3, but must be 1x2");
    check_says(edited("[2 -1]", "[2 NaN]"), "n.m:11: a matrix of weights holds nan");
    check_says(edited("[1 3]", "[1 4]"), "n.m:3: the row numbers");
    check_says(edited("Qx3", "Qx99999999999"), "more than the limit");
    check_says(edited("% x = Qx3", "%"), "only in the help comment");
    check_says(edited("IW*p", "IW*tapdelay1"), "has delays (NARX");
    check_says(refusal(from_m, ""), "does not begin with a function");
    check_says(refusal(from_m, one_layer("a = g(n);")), "n.m:5");
    check_says(refusal(from_m, one_layer("a = " + string(100000, '('))), "past the limits");
    const string whole = matrix_form;
    for (std::size_t size = 0; size < whole.rfind("set;"); size += 3)
        CHECK(!refusal(from_m, whole.substr(0, size)).empty());
}

TEST_CASE("a saved network is read in either byte order, packed or not") {
    const scratch_folder folder;
    for (const mat_writer w : {mat_writer{false}, mat_writer{true}}) {
        for (const string& variables :
             {w.network(), w.packed(w.reals({1})) + w.packed(w.record({{"net", w.network()}}, "results"))}) {
            const model read = load_model(folder.write("n.mat", w.file(variables)));
            check_gives(read, {2.5, 99, 13}, {expected_output()});
            CHECK(layer_sizes(to_layer_stack(read.network).layers) == "3-2-1");
            REQUIRE(read.input_ranges.size() == 3);
            CHECK(read.input_ranges[2].high == 14);
        }
        check_gives(from_mat(w.file(w.network({{"inputConnect", w.reals({1, 1})}}))), {2.5, 99, 13},
                    {expected_output() - 100});
    }
}

TEST_CASE("a MAT-file that cannot be baked says why") {
    const mat_writer w;
    const auto holding = [&](const string& variables) { return refusal(from_mat, w.file(variables)); };
    const auto with = [&](const string& field, const string& value) { return holding(w.network({{field, value}})); };
    check_says(refusal(from_mat, ""), "is not a MAT-file");
    check_says(refusal(from_mat, w.file("", 0x200)), "'-v7')");
    check_says(holding(w.reals({1})), "holds no object of the class network");
    check_says(holding(w.network() + w.network({}, "other")), "holds 2 networks: net, other");
    check_says(with("inputWeights", w.cell({w.link(1), ""})), "net.inputWeights{1}: the network has delays");
    check_says(with("layerConnect", w.reals({1, 1, 0, 0}, 2)), "net.layers{1} feeds itself");
    check_says(with("layers", w.cell({w.layer(2, "hardlim"), w.layer(1, "purelin")})), "function \"hardlim\"");
    check_says(with("numLayers", w.array(6, 1000, 1000, w.element(9, "12345678"))),
               "declares 1000000 values, but has 1");
    check_says(with("numLayers", w.array(6, 1U << 31U, 1U << 31U, "")), "more than the limit");
    check_says(holding(w.packed(w.word(14) + w.word(1U << 31U) + w.network().substr(8))),
               "unpacks to more than the limit");
    check_says(holding(w.packed(w.network() + string(100000, 0))), "longer than it declares");
    string nested = w.network();
    for (int depth = 0; depth < 40; ++depth) nested = w.cell({nested});
    check_says(holding(nested), "nested 32 deep");
    for (const string& whole : {w.file(w.network()), w.file(w.packed(w.network()))}) {
        for (std::size_t size = 0; size < whole.size(); size += 7)
            CHECK(!refusal(from_mat, whole.substr(0, size)).empty());
    }
}
