// The library's pass over the samples, spread over threads.
//
// The samples are cut into parts by their number alone, and the parts' sums are added in order. So every rounding is
// the same, and the result too, for any number of threads.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include <netbake/training/visitor.hpp>

#include "engine/engine.hpp"
#include "engine/thread_pool.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

template <class V, class T = lane<V>>
struct parallel_visitor : visitor<V> {
    using visitor<V>::size;  // the number of parameters

    generator::thread_pool* threads = nullptr;
    T* thread_memory = nullptr;  ///< for each thread: a visitor's scratch, then a descent, then the curvature
    size_t size_per_thread = 0;
    size_t scratch_size = 0;

    /// A part of fewer multiply-adds would not repay handing it to another thread.
    static constexpr size_t least_work_in_part = size_t{1} << 21;

    /// Likewise for the stretches of `share`, all together.
    static constexpr size_t least_work_to_share = size_t{1} << 17;

    /// Parts begin at multiples of this many rows, which fill the widest vector.
    static constexpr size_t row_alignment = 16;

    /// A power of two, so that the usual numbers of threads get equal loads.
    static size_t count_parts(size_t rows, size_t work_per_row) noexcept {
        const size_t by_rows = rows / generator::least_rows_per_thread;
        const size_t by_work = rows * work_per_row / least_work_in_part;
        return std::bit_floor(std::clamp<size_t>(std::min(by_rows, by_work), 1, generator::most_threads_per_run));
    }

    /// Returns the summed loss of the samples from `first` to before `end`, and fills in the wanted sums.
    template <bool WithCurvature = false, class Rows>
    double visit(const Rows& samples, size_t first, size_t end, const T* w, wanted_sums<T> sums = {},
                 const visit_shortcuts& shortcuts = {}) noexcept {
        const size_t rows = end - first;
        const size_t gradient_work = 4 * size;  // forward, backward, the weights' own sums, and the activations
        const size_t parts = count_parts(rows, gradient_work + (WithCurvature ? this->curvature_size : 0));
        if (parts == 1) return visitor<V>::template visit<WithCurvature>(samples, first, end, w, sums, shortcuts);

        const auto start_of = [&](size_t part) {
            return part == parts ? end : first + rows * part / parts / row_alignment * row_alignment;
        };
        this->template clear<WithCurvature>(sums);
        double loss = 0;
        double losses[generator::most_threads_per_run];
        for (size_t done = 0; done < parts && !(loss > shortcuts.loss_limit); done += threads->size()) {
            const size_t busy_threads = std::min(threads->size(), parts - done);
            threads->run([&](size_t thread) {
                if (thread >= busy_threads) return;
                const size_t part = done + thread;
                visitor<V> own = this->moved_to(thread_memory + thread * size_per_thread);
                losses[thread] =
                    own.template visit<WithCurvature>(samples, start_of(part), start_of(part + 1), w,
                                                      sums_of(thread, sums), {.loss_limit = shortcuts.loss_limit});
            });
            for (size_t thread = 0; thread < busy_threads; ++thread) loss += losses[thread];
            collect_sums<WithCurvature>(busy_threads, sums);
        }
        return loss;
    }

    /// Calls f(first, end) on a stretch of the independent items for each thread.
    template <class F>
    void share(size_t count, size_t work_per_item, F f) const noexcept {
        if (threads->size() == 1 || count * work_per_item < least_work_to_share) return f(0, count);
        // Stretches are of whole tiles, so that an item is computed alike whichever stretch it is in.
        constexpr size_t tile = 4 * lanes_in<V>;
        const auto start_of = [&](size_t thread) {
            return std::min(count, kernels::round_up(count * thread / threads->size(), tile));
        };
        threads->run([&](size_t thread) { f(start_of(thread), start_of(thread + 1)); });
    }

    /// Where a thread keeps its own share of the totals.
    wanted_sums<T> sums_of(size_t thread, wanted_sums<T> totals) const noexcept {
        T* const descent = thread_memory + thread * size_per_thread + scratch_size;
        return {totals.descent != nullptr ? descent : nullptr, descent + size};
    }

    /// Adds the first threads' own sums to the totals, in order.
    template <bool WithCurvature>
    void collect_sums(size_t busy_threads, wanted_sums<T> totals) const noexcept {
        if (totals.descent != nullptr) {
            for (size_t thread = 0; thread < busy_threads; ++thread) {
                add_scaled<V>(totals.descent, T{1}, sums_of(thread, totals).descent, size);
            }
        }
        if constexpr (WithCurvature) {
            constexpr size_t work_per_sum = 8;  // it waits for memory
            share(this->curvature_size, work_per_sum, [&](size_t from, size_t to) {
                for (size_t thread = 0; thread < busy_threads; ++thread) {
                    add_scaled<V>(totals.curvature + from, T{1}, sums_of(thread, totals).curvature + from, to - from);
                }
            });
        }
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
