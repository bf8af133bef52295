#include "support/memory.hpp"

#include <algorithm>
#include <fstream>
#include <limits>

#include <sys/resource.h>
#include <unistd.h>

namespace netbake::generator {
namespace {

constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

std::size_t physical_memory() {
    const auto page_count = static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES));
    const auto page_size = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
    return page_count * page_size;
}

/// What `ulimit -v` sets.
std::size_t process_limit() {
    rlimit address_space{};
    if (::getrlimit(RLIMIT_AS, &address_space) != 0) return no_limit;
    return address_space.rlim_cur;
}

/// The limit of a Linux control group of version 2. Where there is none, the file is missing or holds the word "max".
std::size_t container_limit() {
    std::ifstream file("/sys/fs/cgroup/memory.max");
    std::size_t bytes = 0;
    file >> bytes;
    return file.fail() ? no_limit : bytes;
}

}  // namespace

std::size_t usable_memory() { return std::min({physical_memory(), process_limit(), container_limit()}); }

}  // namespace netbake::generator
