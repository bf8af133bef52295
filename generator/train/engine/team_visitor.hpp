#pragma once

#include <netbake/training/visitor.hpp>

#include "engine/crew.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Visits many samples on several threads. They are cut into parts by their number alone, and the parts' sums are
/// added in order, so the result is the same for any number of threads.
template <class V, class T = lane<V>>
struct team_visitor : visitor<V> {
    using visitor<V>::size;
    static constexpr size_t most_parts = 32;

    generator::crew* team = nullptr;
    T* shares = nullptr;  ///< for each thread: a visitor's scratch, then a descent, then the curvature
    size_t share_size = 0, scratch_size = 0;

    /// Enough work for a part to outweigh handing it over, and enough rows to outweigh adding its sums.
    static size_t count_parts(size_t rows, size_t cost_of_row) noexcept {
        return std::bit_floor(std::clamp<size_t>(std::min(rows / 512, rows * cost_of_row >> 21), 1, most_parts));
    }

    template <bool WithCurvature = false, class Rows>
    double visit(const Rows& samples, size_t first, size_t end, const T* w, wanted_sums<T> sums = {}) noexcept {
        const size_t rows = end - first;
        const size_t parts = count_parts(rows, 4 * size + (WithCurvature ? this->curvature_size : 0));
        if (parts == 1) return visitor<V>::template visit<WithCurvature>(samples, first, end, w, sums);

        const auto edge = [&](size_t part) { return part == parts ? end : first + rows * part / parts / 16 * 16; };
        const auto sums_of = [&](size_t thread) {
            T* const descent = shares + thread * share_size + scratch_size;
            return wanted_sums<T>{sums.descent != nullptr ? descent : nullptr, descent + size};
        };
        this->template clear<WithCurvature>(sums);
        double loss = 0, losses[most_parts];
        for (size_t done = 0; done < parts; done += team->size()) {
            const size_t count = std::min(team->size(), parts - done);
            team->run([&](size_t k) {
                if (k >= count) return;
                losses[k] =
                    this->moved_to(shares + k * share_size)
                        .template visit<WithCurvature>(samples, edge(done + k), edge(done + k + 1), w, sums_of(k));
            });
            for (size_t k = 0; k < count; ++k) {
                loss += losses[k];
                if (sums.descent != nullptr) add_scaled<V>(sums.descent, T{1}, sums_of(k).descent, size);
            }
            if constexpr (WithCurvature) {
                share(this->curvature_size, 8, [&](size_t from, size_t to) {
                    for (size_t k = 0; k < count; ++k)
                        add_scaled<V>(sums.curvature + from, T{1}, sums_of(k).curvature + from, to - from);
                });
            }
        }
        return loss;
    }

    /// Gives each thread a stretch of the items, of whole tiles.
    template <class F>
    void share(size_t count, size_t cost_of_item, F f) const noexcept {
        constexpr size_t tile = 4 * lanes_in<V>;
        if (team->size() == 1 || count * cost_of_item < 1 << 17) return f(0, count);
        const auto edge = [&](size_t k) { return std::min(count, kernels::round_up(count * k / team->size(), tile)); };
        team->run([&](size_t k) { f(edge(k), edge(k + 1)); });
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
