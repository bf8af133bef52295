// The operators of scikit-learn's exports, and class labels.

#include <numeric>

#include <fmt/format.h>

#include "onnx/operators.hpp"

namespace netbake::generator::importing {
namespace {

/// The scores under the labels, or the label of the highest.
tensor labelled(builder& make, const tensor& scores, const tensor& classes, role kind) {
    if (classes.held->size() != scores.shape.count())
        throw error(fmt::format("it has {} labels for the scores {}", classes.held->size(), scores.shape.describe()));
    const frame shape{{1}, scores.shape.batch_axis ? std::optional<std::size_t>(0) : std::nullopt};
    return {shape, classes.type, make.node_of(scores), classes.held, kind};
}

tensor classes_of(call& c, std::string_view numbers) {
    const auto texts = c.attribute("classlabels_strings");
    return texts ? *texts : c.required(numbers);
}

tensor arg_max(call& c) {
    const tensor& x = c.input();
    const std::size_t axis = x.shape.axis(c.whole("axis", 0)), count = x.shape.count();
    x.shape.check_within_rows(axis);
    if (x.shape.sizes[axis] != count) throw error("it gives several labels for a row, but a classifier has one");
    if (c.whole("select_last_index", 0) != 0) throw unsupported("select_last_index", "1");
    std::vector<double> places(count);
    std::iota(places.begin(), places.end(), 0);
    tensor label = labelled(c.make, x, c.make.constant({{count}}, element::int64, {std::move(places)}), role::label);
    const bool keeps_axis = c.whole("keepdims", 1) != 0;
    label.shape = {indices(x.shape.rank() - (keeps_axis ? 0 : 1), 1), x.shape.batch_axis};
    if (!keeps_axis && x.shape.batch_axis > axis) --*label.shape.batch_axis;
    return label;
}

/// These operators take a vector for a batch of one row.
tensor as_matrix(const tensor& x) {
    if (x.shape.rank() != 1 && x.shape.rank() != 2) throw error("it takes a matrix, not " + x.shape.describe());
    x.shape.check_within_rows(x.shape.rank() - 1);
    return x.shape.rank() == 2 ? x : x.with_shape({{1, x.shape.count()}});
}

tensor real_input(call& c, std::size_t k = 0) {
    tensor x = c.input(k);
    if (!is_real(x.type)) x.type = element::float32;
    return x;
}

tensor scaler(call& c) {
    const frame shape = as_matrix(c.input()).shape;
    const tensor offset = expanded(c.make, c.required("offset"), shape),
                 gain = expanded(c.make, c.required("scale"), shape);
    return multiply(c.make, subtract(c.make, as_matrix(real_input(c)), offset), gain).with_shape(c.input().shape);
}

tensor normalizer(call& c) {
    const std::string_view norm = c.text("norm", "MAX");
    if (norm != "L1" && norm != "L2") throw unsupported("norm", norm);
    return to_unit_length(c.make, as_matrix(real_input(c)), 1, norm == "L2").with_shape(c.input().shape);
}

tensor linear_scores(call& c, std::size_t count) {
    const tensor x = as_matrix(real_input(c)), weights = c.required("coefficients");
    const frame shape{{count, x.shape.sizes[1]}};
    if (weights.shape.count() != shape.count())
        throw error(fmt::format("it has {} coefficients for a matrix of {}", weights.shape.count(), shape.describe()));
    const tensor scores = dense(c.make, x, weights.with_shape(shape));
    const auto bias = c.attribute("intercepts");
    if (bias && bias->numbers().size() != count) throw error("it must have an intercept for each score");
    return bias ? add(c.make, scores, bias->flat()) : scores;
}

tensor linear_regressor(call& c) {
    if (const auto transform = c.text("post_transform", "NONE"); transform != "NONE")
        throw unsupported("post_transform", transform);
    return linear_scores(c, to_size(c.whole("targets", 1)));
}

tensor linear_classifier(call& c) {
    c.accept({"multi_class"});  // how it was trained
    const tensor classes = classes_of(c, "classlabels_ints"), scores = linear_scores(c, classes.held->size());
    tensor shares = scores;
    if (const std::string_view transform = c.text("post_transform", "NONE"); transform != "NONE") {
        if (transform != "SOFTMAX" && transform != "LOGISTIC") throw unsupported("post_transform", transform);
        shares = along(c.make, scores, {1},
                       activation_op{transform == "SOFTMAX" ? activation::softmax : activation::logsig});
    }
    c.further_outputs = {shares};
    return labelled(c.make, shares, classes, role::label);
}

tensor array_feature_extractor(call& c) {
    if (const tensor& label = c.any_input(1); label.kind == role::label) {
        const auto batch_axis = label.shape.batch_axis ? std::optional<std::size_t>(1) : std::nullopt;
        return relabelled(c.make, c.any_input(0), label).with_shape({{1, 1}, batch_axis});
    }
    const tensor x = c.input().shape.rank() == 1 ? as_matrix(c.input()) : c.input();
    return taken(c.make, x, x.shape.axis(-1), c.constant_input(1).flat());
}

tensor feature_vectorizer(call& c) {
    std::vector<tensor> parts;
    std::vector<double> widths;
    for (std::size_t k = 0; k == 0 || k < c.node.inputs.size(); ++k) {
        parts.push_back(as_matrix(real_input(c, k)));
        widths.push_back(static_cast<double>(parts.back().shape.sizes[1]));
    }
    if (c.required("inputdimensions").numbers() != widths)
        throw error("its inputdimensions are not its inputs' widths");
    return concatenated(c.make, parts, 1);
}

}  // namespace

tensor relabelled(builder& make, const tensor& classes, const tensor& label) {
    if (classes.node || classes.shape.rank() != 1 || classes.shape.batch_axis || !classes.held->counts_rows.empty() ||
        label.type == element::text)
        throw error("it looks a class up in something other than a list of labels");
    contents found;
    for (const double number : label.held->numbers) {
        const std::size_t place = to_size(to_integer(number));
        if (place >= classes.held->size()) throw error("it has fewer labels than there are classes");
        if (classes.type == element::text) {
            found.texts.push_back(classes.held->texts[place]);
        } else {
            found.numbers.push_back(classes.held->numbers[place]);
        }
    }
    return {label.shape, classes.type, label.node, make.constant({}, classes.type, std::move(found)).held, role::label};
}

operator_table classical_operators() {
    return {
        {"ArgMax", arg_max},
        {"ai.onnx.ml/Scaler", scaler},
        {"ai.onnx.ml/Normalizer", normalizer},
        {"ai.onnx.ml/LinearRegressor", linear_regressor},
        {"ai.onnx.ml/LinearClassifier", linear_classifier},
        {"ai.onnx.ml/ArrayFeatureExtractor", array_feature_extractor},
        {"ai.onnx.ml/FeatureVectorizer", feature_vectorizer},
        {"ai.onnx.ml/ZipMap",
         [](call& c) {
             return labelled(c.make, as_matrix(c.input()), classes_of(c, "classlabels_int64s"), role::label_map);
         }},
    };
}

}  // namespace netbake::generator::importing
