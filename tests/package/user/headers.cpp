/// Uses the header-only library, which must need nothing built.

#include <netbake/netbake.hpp>

using line = netbake::network<float, netbake::input<1>, netbake::dense<1>>;
static_assert(line{{2, 1}}({3})[0] == 7);
