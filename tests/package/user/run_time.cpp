/// Trains, saves, loads and predicts through the installed run-time API.

#include <cmath>
#include <string>
#include <vector>

#include <netbake/generator.hpp>
#include <netbake/netbake.hpp>

// A program may use the library's namespace, and still have its own things with the names that the API uses.
using namespace netbake;
struct model {};
struct table {};
struct error {};
struct point {};
enum class precision {};
namespace api = netbake::generator::api;

void load(model, table, error, point, precision) {}

int main() {
    const api::table rows = api::table_of({{"x", std::vector{0.0, 1.0, 2.0}}, {"y", std::vector{1.0, 3.0, 5.0}}});
    api::train(rows, {.hidden = {0}, .output = {.files = {"line.json", "line.h"}}});
    const std::vector<double> y = api::predict(api::load("line.json"), std::vector{1.5});
    if (std::abs(y.at(0) - 4) > 1e-3) return 1;

    try {
        api::load("absent.json");
    } catch (const api::error& failure) {
        return std::string(failure.what()).starts_with("absent.json") ? 0 : 1;
    }
    return 1;
}
