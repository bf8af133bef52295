#pragma once

#include <map>
#include <string>
#include <string_view>

namespace netbake::generator {

/// The text of a file in templates/ or include/netbake/kernels/, as it was at build time.
std::string_view embedded_text(std::string_view file_name);

/// Fills a template's @name@ holes; @@ is a plain @. A hole without a value is a fault in netbake, and throws.
std::string fill_template(std::string_view file_name, const std::map<std::string_view, std::string>& values);

}  // namespace netbake::generator
