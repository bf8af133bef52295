#include "cli/summary.hpp"

#include "cli/console.hpp"
#include "report/tables.hpp"

namespace netbake::cli {

using namespace generator;

void print_errors(const model& fitted, std::span<const split_errors> splits) {
    for (std::size_t target = 0; target < target_count(fitted); ++target) {
        print_line();
        print_table(error_table(fitted, splits, target), 1);
    }
}

void write_and_tell(std::span<const output_file> files) {
    write_files(files);
    std::string names;
    for (const output_file& file : files) names += (names.empty() ? "" : ", ") + file.path.string();
    print_note("wrote " + names);
}

void save_and_tell(const model& source, const output_arguments& output, const save_options& options) {
    const rendered_files rendered = render(source, output.paths(), options);
    write_and_tell(rendered.files);
    print_notes(rendered.notes);
}

}  // namespace netbake::cli
