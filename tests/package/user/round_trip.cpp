/// Writes a typed network and reads it back, through netbake::generator.

#include <netbake/generator.hpp>
#include <netbake/netbake.hpp>

int main() {
    using gate = netbake::network<double, netbake::input<2>, netbake::dense<3, netbake::tansig>, netbake::dense<1>>;
    const gate net = gate::random(1);
    netbake::write(net, "gate.json");
    netbake::write(net, "gate.hpp");
    return netbake::read<gate>("gate.json").parameters == net.parameters ? 0 : 1;
}
