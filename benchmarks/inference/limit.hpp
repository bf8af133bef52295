#pragma once

/// The least time in which the hardware could run a case exactly, from rates that are measured beside the contenders.

#include <functional>

#include "inference/usage.hpp"

namespace netbake::benchmarks {

class hardware_limit {
public:
    hardware_limit(const network_case& subject, const usage& use, std::size_t number_bytes,
                   const hardware_probes& available);

    /// To be timed in the contenders' own race.
    std::vector<std::function<void()>> works();

    /// For one row, from the best time of each work.
    double seconds(std::span<const double> work_seconds) const;

private:
    const hardware_probes& probes_;
    double multiply_adds_ = 0, bytes_ = 0, chained_multiply_adds_ = 0, chained_additions_ = 0;
    std::size_t footprint_ = 0;
    std::vector<std::byte> memory_;
    std::array<std::size_t, 6> amounts_{};  ///< what each work got done
};

}  // namespace netbake::benchmarks
