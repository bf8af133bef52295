#include "support/memory.hpp"

#include <algorithm>
#include <fstream>

#include <sys/resource.h>
#include <unistd.h>

namespace netbake::generator {

std::size_t usable_memory() {
    auto bytes =
        static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
    if (rlimit process{}; ::getrlimit(RLIMIT_AS, &process) == 0) bytes = std::min<std::size_t>(bytes, process.rlim_cur);
    if (std::size_t container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container) {
        bytes = std::min(bytes, container);
    }
    return bytes;
}

}  // namespace netbake::generator
