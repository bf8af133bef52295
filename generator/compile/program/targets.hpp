#pragma once

/// Where a header's code runs, as far as that decides between two forms of a layer.

#include <array>

#include <netbake/kernels/integer/faster_of.hpp>

namespace netbake::generator {

struct instruction_choice {
    kernels::instruction_sets instructions = kernels::on_vnni;  ///< one of them, or none for any other processor
    bool is_batch = false;
};

inline constexpr std::array x86_instruction_sets{kernels::on_vnni, kernels::on_avx512, kernels::on_avx2,
                                                 kernels::on_sse2};

struct target_set {
    unsigned in_calls = kernels::on_none;
    unsigned in_batches = kernels::on_none;

    bool has(instruction_choice where) const {
        return ((where.is_batch ? in_batches : in_calls) & where.instructions) != 0;
    }
    void add(instruction_choice where) { (where.is_batch ? in_batches : in_calls) |= where.instructions; }
};

}  // namespace netbake::generator
