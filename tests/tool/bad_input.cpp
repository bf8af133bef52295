/// Every kind of mistake on the command line gets one clear message, and leaves the files as they were.

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "tool/session.hpp"

using namespace netbake::testing;

TEST_CASE("bad input gets one message, a failing status, and changes no file") {
    const session user;
    user.succeed("netbake train pump.csv --epochs 2 -o m.json -o m.hpp -o m.onnx; head -c 900 m.json > cut.json");
    user.succeed("ln -s pump.csv alias.json; ln -s m.json link.hpp");
    user.write("ragged.csv", "a,b,c\n1,2,3\n4,5\n6,7,8\n");
    const auto write_model = [&](const std::string& name, std::string_view weights) {
        user.write(name, fmt::format(R"({{"format": "netbake", "version": 1, "layers": [
            {{"weights": [[1], [2]], "activation": "tanh"}}, {{"weights": [[{}]], "activation": "linear"}}]}})",
                                     weights));
    };
    write_model("mismatch.json", "1, 2, 3");
    write_model("nan.json", "1, NaN");
    write_model("huge.json", "1, 1e300");

    // Each command, with a part of its message.
    const std::string train = "netbake train pump.csv -o m.json -o new.hpp ";
    const std::pair<std::string, std::string_view> cases[] = {
        {"netbake train absent.csv -o m.json", "absent.csv"},
        {"netbake train ragged.csv -o m.json", "ragged.csv:3"},
        {train + "--target height", "height"},
        {"netbake predict absent.json pump.csv", "absent.json: cannot be read"},
        {"netbake predict pump.csv m.json", "pump.csv: the name of a model file must end in .json"},
        {"netbake generate cut.json -o m.hpp", "cut off"},
        {"netbake generate mismatch.json -o m.hpp", "mismatch.json: layer 2"},
        {"netbake generate nan.json -o m.hpp", "nan.json:2: layer 2"},
        {"netbake generate huge.json -o m.json -o m.hpp", "layer 2"},
        {"netbake generate m.json -o m.hpp --precision f16", "--precision"},
        {"ulimit -f 8; netbake generate m.json -o new.json -o m.hpp", "m.hpp: cannot be written"},
        {"netbake generate m.json -o ./m.json", "it would replace the input m.json"},
        {"netbake train pump.csv --init m.onnx -o m.onnx", "it would replace the input m.onnx"},
        {"netbake train pump.csv --init m.json -o link.hpp", "it would replace the input m.json"},
        {"netbake errsurf - -o pump.csv < pump.csv", "it would replace the input -"},
        {"netbake predict m.json pump.csv >> pump.csv", "standard output goes to the input pump.csv"},
        {"netbake train - --validation - -o m.json < pump.csv", "only once"},
        {"netbake generate m.json -o m.onnx --precision int8", "is for headers"},
        {"netbake generate m.json -o m.onnx --plain", "--plain is for headers"},
        {"netbake generate m.json -o m.hpp --plain --trainable", "cannot go with --plain"},
        {"netbake generate m.json -o m.hpp --calls predict,bach", "must be predict, batch"},
        {"netbake generate m.json -o m.hpp --calls hessian", "hessian, which this version of netbake lacks"},
        {"netbake generate m.json -o m.hpp --tolerance 0", "--tolerance"},
        {"netbake predict m.json pump.csv --precision f32 --data pump.csv", "--data calibrates integers"},
        {"netbake predict m.json pump.csv >&-", "Bad file descriptor"},
        {"netbake inspect m.json >&-", "standard output cannot be written"},
        {"netbake predict m.json pump.csv > /dev/full", "No space left"},
        {"netbake inspect m.json > /dev/full", "No space left"},
        {train + "-o m.txt", "m.txt: the name of an output must end in"},
        {train + "-o absent/m.json", "there is no folder"},
        {train + "-o alias.json", "it would replace the input pump.csv"},
        {train + "--algorithm traingd --set lr=10", "diverged"},
        {train + "--algorithm trainlm --hidden 1000,1000", "--algorithm trainscg needs"},
        {train + "--hidden 100000,100000", "more than the limit"},
        {train + "--hidden 5,,5", "--hidden"},
        {train + "--algorithm sgd", "must be online, trainbp"},
        {train + "--activation softmax", "only the last layer"},
        {train + "--hidden auto --epochs 5", "--epochs cannot go with --hidden auto"},
        {train + "--set lr=0.1", "trainlm has no parameter"},
        {train + "--split 80,20,20", "add up to 100"},
        {train + "--restarts 0", "--restarts"},
        {train + "--seed -1", "--seed"},
        {train + "--time nan", "--time"},
        {"netbake train pump.csv -o new.json --init m.json --hidden 4", "contradicts m.json"},
        {"netbake train pump.csv -o new.json --init m.json --scale none", "contradicts m.json"},
        {train + "--hiden 4", "--hiden"},
        {"netbake train pump.csv", "--output is required"},
        {"netbake trian", R"("trian" is not a command)"},
        {R"(netbake inspect $'\e[2J.json')", R"(\x1b[2J.json)"},
    };

    const auto state_of_files = [&] { return user.succeed("ls -A; cksum *").out; };
    const std::string before = state_of_files();
    for (const auto& each : cases) {
        INFO(each.first);
        const command_result result = user.shell(each.first);
        CHECK((result.status == 1 || result.status == 2));
        CHECK(result.err.starts_with("netbake: error: "));
        CHECK(std::ranges::count(result.err, '\n') <= 2);
        check_says(result.err, each.second);
        CHECK(state_of_files() == before);
    }
}

TEST_CASE("a bad output is refused before training starts") {
    const session user;
    for (const std::string output :
         {"m.txt", "absent/m.json", "m.h --trainable", "m.json --trainable", "m.hpp --trainable --precision int8"}) {
        const command_result result = user.shell("netbake train pump.csv -o " + output);
        CHECK(result.status == 1);
        CHECK(result.out.empty());
    }
}
