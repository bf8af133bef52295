"""Trains 784-128-10 on Fashion-MNIST on one thread, as ../fashion.cpp does with netbake.

Takes the folder of the data set. Prints the fastest epoch's seconds, and the share of test images that come out right.
"""

import gzip
import sys
import time

import torch

PIXEL_COUNT = 784
HIDDEN_COUNT = 128
CLASS_COUNT = 10
EPOCH_COUNT = 10
BATCH_SIZE = 128

# The bytes that come before the values in a file of the IDX format.
IMAGES_HEADER_SIZE = 16
LABELS_HEADER_SIZE = 8


def read_values(path: str, header_size: int) -> torch.Tensor:
    with gzip.open(path) as file:
        return torch.frombuffer(bytearray(file.read()), dtype=torch.uint8, offset=header_size)


def read_images(prefix: str) -> tuple[torch.Tensor, torch.Tensor]:
    """A row of pixels from 0 to 1 for each image, and each image's class."""
    pixels = read_values(f"{prefix}-images-idx3-ubyte.gz", IMAGES_HEADER_SIZE)
    labels = read_values(f"{prefix}-labels-idx1-ubyte.gz", LABELS_HEADER_SIZE)
    return pixels.view(-1, PIXEL_COUNT) / 255, labels.long()


def main(folder: str) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # Denormal numbers would slow it unfairly.
    torch.manual_seed(1)
    images, labels = read_images(f"{folder}/train")
    net = torch.nn.Sequential(
        torch.nn.Linear(PIXEL_COUNT, HIDDEN_COUNT), torch.nn.ReLU(), torch.nn.Linear(HIDDEN_COUNT, CLASS_COUNT)
    )
    optimiser = torch.optim.Adam(net.parameters(), fused=True)

    epoch_seconds: list[float] = []
    for _ in range(EPOCH_COUNT):
        start = time.perf_counter()
        for batch in torch.randperm(len(images)).split(BATCH_SIZE):
            optimiser.zero_grad()
            loss = torch.nn.functional.cross_entropy(net(images.index_select(0, batch)), labels[batch])
            loss.backward()
            optimiser.step()
        epoch_seconds.append(time.perf_counter() - start)

    test_images, test_labels = read_images(f"{folder}/t10k")
    is_right = net(test_images).argmax(1) == test_labels
    print(min(epoch_seconds), is_right.float().mean().item())


main(sys.argv[1])
