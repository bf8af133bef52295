"""Trains 784-128-10 on Fashion-MNIST on one thread. Prints the fastest epoch's seconds and the test accuracy."""

import gzip
import sys
import time

import torch


def read(path: str, header: int) -> torch.Tensor:
    with gzip.open(path) as file:
        return torch.frombuffer(bytearray(file.read()), dtype=torch.uint8, offset=header)


def images(prefix: str) -> tuple[torch.Tensor, torch.Tensor]:
    pixels = read(f"{prefix}-images-idx3-ubyte.gz", 16).view(-1, 784) / 255
    return pixels, read(f"{prefix}-labels-idx1-ubyte.gz", 8).long()


def main(folder: str) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(1)
    x, labels = images(f"{folder}/train")
    net = torch.nn.Sequential(torch.nn.Linear(784, 128), torch.nn.ReLU(), torch.nn.Linear(128, 10))
    optimiser = torch.optim.Adam(net.parameters(), fused=True)
    seconds: list[float] = []
    for _ in range(10):
        start = time.perf_counter()
        for rows in torch.randperm(len(x)).split(128):
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(net(x.index_select(0, rows)), labels[rows]).backward()
            optimiser.step()
        seconds.append(time.perf_counter() - start)
    x, labels = images(f"{folder}/t10k")
    print(min(seconds), (net(x).argmax(1) == labels).float().mean().item())


main(sys.argv[1])
