/// The operators of scikit-learn's exports, most of them in the domain ai.onnx.ml, and those that give class labels.

#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "onnx/operators.hpp"

namespace netbake::generator::importing {
namespace {

/// The scores under the labels, or the label of the highest. Either is one item for each row.
tensor labelled(graph_builder& builder, const tensor& scores, const tensor& classes, role kind) {
    if (classes.data->size() != scores.shape.count())
        throw error(fmt::format("it has {} labels for the scores {}", classes.data->size(), scores.shape.describe()));
    tensor_shape shape{{1}};
    if (scores.shape.batch_axis) shape.batch_axis = 0;
    return {shape, classes.type, builder.node_of(scores), classes.data, kind};
}

/// The labels are in one attribute if they are strings, and in another if they are integers.
tensor classes_of(node_call& call, std::string_view integer_attribute) {
    const std::optional<tensor> texts = call.attribute("classlabels_strings");
    return texts ? *texts : call.required(integer_attribute);
}

/// A label that is the class's number, from 0 up. Of equal scores the first wins, as in netbake's own classifiers.
tensor arg_max(node_call& call) {
    const tensor& x = call.input();
    const std::size_t axis = x.shape.axis(call.integer("axis", 0));
    const std::size_t count = x.shape.count();
    x.shape.check_within_rows(axis);
    if (x.shape.sizes[axis] != count) throw error("it gives several labels for a row, but a classifier has one");
    if (call.flag("select_last_index")) throw unsupported("select_last_index", "1");

    std::vector<double> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    const tensor classes = call.builder.constant({{count}}, element_type::int64, {std::move(numbers)});

    tensor_shape shape = x.shape;
    shape.sizes[axis] = 1;
    if (!call.flag("keepdims", true)) shape = shape.with_axes(group_by(shape, {axis}).other_axes);
    return labelled(call.builder, x, classes, role::label).with_shape(shape);
}

/// These operators take a matrix with a line for each row of the batch, or a vector for a batch of one.
tensor as_matrix(const tensor& x) {
    if (x.shape.rank() != 1 && x.shape.rank() != 2) throw error("it takes a matrix, not " + x.shape.describe());
    x.shape.check_within_rows(x.shape.rank() - 1);
    return x.shape.rank() == 2 ? x : x.with_shape({{1, x.shape.count()}});
}

/// They also take integers, and compute with them in float.
tensor features(node_call& call, std::size_t k = 0) {
    const tensor x = as_matrix(call.input(k));
    return is_real(x.type) ? x : x.with_type(element_type::float32);
}

/// (x - offset) scale
tensor scaler(node_call& call) {
    graph_builder& builder = call.builder;
    const tensor x = features(call);
    const tensor offset = broadcast_to(builder, call.required("offset"), x.shape);
    const tensor scale = broadcast_to(builder, call.required("scale"), x.shape);
    return multiply(builder, subtract(builder, x, offset), scale).with_shape(call.input().shape);
}

tensor normalizer(node_call& call) {
    const std::string_view name = call.text("norm", "MAX");
    if (name != "L1" && name != "L2") throw unsupported("norm", name);
    const vector_norm norm = name == "L1" ? vector_norm::l1 : vector_norm::l2;
    return to_unit_length(call.builder, features(call), 1, norm).with_shape(call.input().shape);
}

/// x coefficients^T + intercepts, for `count` classes or targets.
tensor linear_scores(node_call& call, std::size_t count) {
    const tensor x = features(call);
    const tensor weights = call.required("coefficients");
    const tensor_shape matrix{{count, x.shape.sizes[1]}};
    if (weights.shape.count() != matrix.count())
        throw error(fmt::format("it has {} coefficients for a matrix of {}", weights.shape.count(), matrix.describe()));
    tensor scores = dense(call.builder, x, weights.with_shape(matrix));

    const std::optional<tensor> bias = call.attribute("intercepts");
    if (!bias) return scores;
    if (bias->numbers().size() != count) throw error("it must have an intercept for each score");
    return add(call.builder, scores, bias->flat());
}

tensor linear_regressor(node_call& call) {
    const std::string_view transform = call.text("post_transform", "NONE");
    if (transform != "NONE") throw unsupported("post_transform", transform);
    return linear_scores(call, to_size(call.integer("targets", 1)));
}

tensor post_transformed(node_call& call, const tensor& scores) {
    const std::string_view transform = call.text("post_transform", "NONE");
    if (transform == "NONE") return scores;
    if (transform == "SOFTMAX") return apply_along(call.builder, scores, {1}, activation_op{activation::softmax});
    if (transform == "LOGISTIC") return call.builder.apply(scores, activation_op{activation::logsig});
    throw unsupported("post_transform", transform);
}

/// Gives the label and the transformed scores. The label is chosen before the transform.
tensor linear_classifier(node_call& call) {
    call.ignore({"multi_class"});  // how it was trained
    const tensor classes = classes_of(call, "classlabels_ints");
    const tensor scores = linear_scores(call, classes.data->size());
    call.further_outputs = {post_transformed(call, scores)};
    return labelled(call.builder, scores, classes, role::label);
}

/// Gather along the last axis. With a class's number for its places, it gives a matrix of one line of labels.
tensor array_feature_extractor(node_call& call) {
    const tensor& places = call.any_input(1);
    if (places.kind == role::label) {
        tensor_shape shape{{1, 1}};
        if (places.shape.batch_axis) shape.batch_axis = 1;
        return relabelled(call.builder, call.any_input(0), places).with_shape(shape);
    }
    const tensor x = call.input().shape.rank() == 1 ? as_matrix(call.input()) : call.input();
    return gathered(call.builder, x, x.shape.axis(-1), call.constant_input(1).flat());
}

/// Joins the columns of its inputs.
tensor feature_vectorizer(node_call& call) {
    const std::size_t count = call.inputs().size();
    std::vector<tensor> parts;
    std::vector<double> widths;
    for (std::size_t k = 0; k < count; ++k) {
        parts.push_back(features(call, k));
        widths.push_back(static_cast<double>(parts.back().shape.sizes[1]));
    }
    if (call.required("inputdimensions").numbers() != widths)
        throw error("its inputdimensions are not its inputs' widths");
    return concatenated(call.builder, parts, 1);
}

tensor zip_map(node_call& call) {
    return labelled(call.builder, as_matrix(call.input()), classes_of(call, "classlabels_int64s"), role::label_map);
}

}  // namespace

tensor relabelled(graph_builder& builder, const tensor& classes, const tensor& label) {
    const bool is_list = classes.is_constant() && classes.shape.rank() == 1 && !classes.shape.batch_axis &&
                         classes.data->batch_multiples.empty();
    if (!is_list || label.type == element_type::text)
        throw error("it looks a class up in something other than a list of labels");

    constant_data labels;
    for (const double number : label.data->numbers) {
        const std::size_t place = to_size(to_integer(number));
        if (place >= classes.data->size()) throw error("it has fewer labels than there are classes");
        if (classes.type == element_type::text) {
            labels.texts.push_back(classes.data->texts[place]);
        } else {
            labels.numbers.push_back(classes.data->numbers[place]);
        }
    }
    tensor result = label.with_type(classes.type);
    result.data = builder.constant({}, classes.type, std::move(labels)).data;
    return result;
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
        {"ai.onnx.ml/ZipMap", zip_map},
    };
}

}  // namespace netbake::generator::importing
