#pragma once

/// The trainers as values, and what training reports. The algorithms are in training/.
///
/// A trainer is an aggregate of its parameters, with a static `name` and `defaults` for the stopping rules. A rule that
/// its `defaults` leave unset is one that it does not have. The names and values are those of MATLAB's toolbox wherever
/// that has the trainer. docs/trainers.md explains each parameter.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace netbake {

/// When training ends. A rule left unset takes the trainer's default; one that the trainer lacks is skipped.
struct stop_rules {
    std::optional<std::size_t> epochs{};
    std::optional<double> goal{};           ///< the error that is small enough
    std::optional<double> min_grad{};       ///< the gradient norm that is small enough
    std::optional<std::size_t> max_fail{};  ///< epochs after the best that may be worse on the validation samples
};

/// Why training ended. docs/trainers.md gives each condition exactly.
enum class stop_reason {
    goal,
    epochs,
    min_grad,
    mu_max,
    validation,
    diverged,     ///< the error is not finite, or there are no samples
    interrupted,  ///< by the callback of `on_epoch`
    bad_targets,  ///< nothing was trained, because a softmax network's targets are not probabilities
};

/// The error that training lowers. A softmax output uses cross-entropy instead.
enum class performance {
    mse,    ///< the mean of the squared errors
    sse,    ///< their sum
    huber,  ///< like mse, but errors beyond a threshold count in proportion, so that outliers cannot drag the fit
};

/// Where the Huber loss turns from squares to proportion, as a share of the training targets' spread: their median
/// distance from their median. An outlier pulls as hard as an error of this size, so it is about the noise of good
/// data.
inline constexpr double default_huber_threshold = 0.1;

/// What `online` compares with its goal: the root mean square or the largest of an epoch's sample errors.
enum class criterion { e_rme, e_max };

/// Back-propagation with an update after every sample, in stored order.
struct online {
    double lr = 0.1;
    netbake::criterion criterion = criterion::e_rme;

    static constexpr std::string_view name = "online";
    static constexpr stop_rules defaults{.epochs = 1000, .goal = 0.0};
};

/// Batch back-propagation on the sum of squared errors.
struct trainbp {
    double lr = 0.01;

    static constexpr std::string_view name = "trainbp";
    static constexpr stop_rules defaults{.epochs = 1000, .goal = 0.02};
};

/// `trainbp` with momentum and an adaptive rate.
struct trainbpx {
    double lr = 0.01;
    double lr_inc = 1.05;
    double lr_dec = 0.7;
    double max_perf_inc = 1.04;
    double mc = 0.9;

    static constexpr std::string_view name = "trainbpx";
    static constexpr stop_rules defaults = trainbp::defaults;
};

/// Gradient descent.
struct traingd {
    double lr = 0.01;
    netbake::performance performance = performance::mse;

    static constexpr std::string_view name = "traingd";
    static constexpr stop_rules defaults{.epochs = 1000, .goal = 0.0, .min_grad = 1e-5, .max_fail = 6U};
};

/// Gradient descent with momentum.
struct traingdm {
    double lr = 0.01;
    double mc = 0.9;
    netbake::performance performance = performance::mse;

    static constexpr std::string_view name = "traingdm";
    static constexpr stop_rules defaults = traingd::defaults;
};

/// Gradient descent with an adaptive rate.
struct traingda {
    double lr = 0.01;
    double lr_inc = 1.05;
    double lr_dec = 0.7;
    double max_perf_inc = 1.04;
    netbake::performance performance = performance::mse;

    static constexpr std::string_view name = "traingda";
    static constexpr stop_rules defaults = traingd::defaults;
};

/// Gradient descent with momentum and an adaptive rate.
struct traingdx {
    double lr = 0.01;
    double lr_inc = 1.05;
    double lr_dec = 0.7;
    double max_perf_inc = 1.04;
    double mc = 0.9;
    netbake::performance performance = performance::mse;

    static constexpr std::string_view name = "traingdx";
    static constexpr stop_rules defaults = traingd::defaults;
};

/// Resilient back-propagation (Riedmiller and Braun 1993).
struct trainrp {
    double delta0 = 0.07;
    double delt_inc = 1.2;
    double delt_dec = 0.5;
    double deltamax = 50;
    netbake::performance performance = performance::mse;

    static constexpr std::string_view name = "trainrp";
    static constexpr stop_rules defaults = traingd::defaults;
};

/// Scaled conjugate gradient (Møller 1993).
struct trainscg {
    double sigma = 5e-5;
    double lambda = 5e-7;
    netbake::performance performance = performance::mse;
    double huber_threshold = default_huber_threshold;

    static constexpr std::string_view name = "trainscg";
    static constexpr stop_rules defaults{.epochs = 1000, .goal = 0.0, .min_grad = 1e-6, .max_fail = 6U};
};

/// Levenberg-Marquardt.
struct trainlm {
    double mu = 0.001;
    double mu_dec = 0.1;
    double mu_inc = 10;
    double mu_max = 1e10;
    netbake::performance performance = performance::mse;
    /// Above 0, training minimises error + weight_decay * |w|^2 in place of stopping early, and returns its last state.
    double weight_decay = 0;
    double huber_threshold = default_huber_threshold;

    static constexpr std::string_view name = "trainlm";
    static constexpr stop_rules defaults{.epochs = 1000, .goal = 0.0, .min_grad = 1e-7, .max_fail = 6U};
};

/// Levenberg-Marquardt with Bayesian regularisation (Foresee and Hagan 1997).
struct trainbr {
    double mu = 0.005;
    double mu_dec = 0.1;
    double mu_inc = 10;
    double mu_max = 1e10;

    static constexpr std::string_view name = "trainbr";
    static constexpr stop_rules defaults{.epochs = 1000, .goal = 0.0, .min_grad = 1e-7};
};

/// Mini-batch Adam (Kingma and Ba 2015) with decoupled weight decay.
struct adam {
    double lr = 0.001;
    double beta1 = 0.9;
    double beta2 = 0.999;
    double epsilon = 1e-8;
    std::size_t batch_size = 128;
    double weight_decay = 0;
    std::uint64_t seed = 1;  ///< orders the rows, differently in every epoch
    netbake::performance performance = performance::mse;
    double huber_threshold = default_huber_threshold;

    static constexpr std::string_view name = "adam";
    static constexpr stop_rules defaults{.epochs = 1000, .goal = 0.0, .max_fail = 6U};
};

/// One state of training: state 0 is the start, and state k follows epoch k.
struct epoch_report {
    std::size_t epoch = 0;
    double error = 0;
    std::optional<double> validation_error{};
    bool is_best = false;  ///< so far

    // The rest belong to particular trainers, and are zero for the others.
    double gradient_norm = 0;      ///< all but online and adam
    double lr = 0;                 ///< the gradient-descent trainers: the rate of the next step
    double lambda = 0;             ///< trainscg: the damping
    double mu = 0;                 ///< trainlm and trainbr: the damping
    double alpha = 0;              ///< trainbr: the weight of the squared parameters in its cost
    double beta = 0;               ///< trainbr: the weight of the squared errors in its cost
    double gamma = 0;              ///< trainbr: the effective number of parameters
    double e_rme = 0;              ///< online: the root mean square of the epoch's sample errors
    double e_max = 0;              ///< online: the largest of them
    bool rejected = false;         ///< trainscg and the adaptive rates: the epoch's step was not taken
    bool indefinite = false;       ///< trainscg: the curvature was not positive
    std::size_t capped = 0;        ///< trainrp: how many step sizes were cut to deltamax
    std::size_t mu_increases = 0;  ///< trainlm and trainbr: how many trial steps failed in the epoch
};

/// How training ended.
struct training_summary {
    double error = 0;  ///< of the returned weights, on the training samples
    std::optional<double> validation_error{};
    std::size_t epochs = 0;
    std::size_t chosen_epoch = 0;  ///< the state whose weights were returned
    stop_reason stopped_by = stop_reason::epochs;
};

}  // namespace netbake
