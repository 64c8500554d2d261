"""Times each feature through each interface, on synthetic inputs. An answer is a class, or counts events."""

import ctypes
import json
import subprocess
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from pathlib import Path

import conekit
import numpy as np
import scipy.io.wavfile
from numpy.typing import NDArray

import commands
from track import BINARIES, Runner, contender, timed

NAMES = "Core", "Library", "C", "Python", "Command"
CLASSES = 8
RATE = 8000
# The label of an enrolled take. Its class comes after the trained ones.
NEW = "new"

Take = NDArray[np.float32]


@dataclass(frozen=True)
class Case:
    """One task, which is "classify", "watch" or "enrol", on one take."""

    name: str
    task: str
    model: conekit.Classifier
    take: Take


def waves(label: int, rows: int, channels: int, rng: np.random.Generator) -> Take:
    """Each class has its own pitch in each channel."""
    pitches = np.random.default_rng(label).uniform(0.05, 1.5, channels)
    phases = np.outer(np.arange(rows), pitches * rng.uniform(0.97, 1.03)) + rng.uniform(0, 1, channels)
    swell = np.sin(np.linspace(0, np.pi, rows))[:, None]
    return np.asarray(0.2 * swell * np.sin(phases) + rng.normal(0, 0.002, phases.shape), np.float32)


def cases() -> Iterator[Case]:
    rng = np.random.default_rng(1)

    def fitted(
        rows: int, channels: int, classes: int = CLASSES, window: int | None = None
    ) -> conekit.Classifier:
        labels = [index % classes for index in range(40)]
        takes = [waves(label, rows, channels, rng) for label in labels]
        sound = channels == 1
        return conekit.Classifier(window=window, sound=sound, rate=RATE if sound else None).fit(takes, labels)

    for rows, channels in (100, 3), (100_000, 32):
        size, take = f"{rows:,} × {channels}", waves(3, rows, channels, rng)
        model = fitted(rows, channels)
        yield Case(f"Classify a signal of {size}", "classify", model, take)
        yield Case("Enrol it", "enrol", model, take)
        yield Case("Judge it by one class", "classify", fitted(rows, channels, 1), take)
    model = fitted(RATE // 2, 1)
    for seconds in 0.5, 60:
        yield Case(f"Classify {seconds} s of sound", "classify", model, waves(3, int(RATE * seconds), 1, rng))
    model = fitted(1000, 6, window=128)
    for spans in 2, 1000:
        log = np.vstack([waves(span % CLASSES, 1000, 6, rng) for span in range(spans)])
        yield Case(f"Watch a log of {len(log):,} × 6", "watch", model, log)


def c_library(folder: Path) -> ctypes.CDLL:
    """The static library, as one that Python can load."""
    archive, shared = BINARIES.parent / "fast" / "libconekit.a", folder / "libconekit.so"
    subprocess.run(["cc", "-shared", "-o", shared, "-u", "conekit_load", archive], check=True)
    return ctypes.CDLL(str(shared))


def through_c(library: ctypes.CDLL, case: Case, model_file: Path) -> Callable[[], int]:
    size, weights = ctypes.c_size_t, model_file.read_bytes()
    # Each buffer is larger than its type, and the scratch is ample.
    model, handle, store, answer = ((size * 1024)() for _ in range(4))
    scratch, examples = (ctypes.create_string_buffer(1 << 20) for _ in range(2))
    samples = case.take.ctypes.data_as(ctypes.c_void_p), size(len(case.take)), size(case.take.shape[1])
    events: list[int] = []
    listener = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(lambda event, _: events.append(event))

    def call(name: str, *arguments: object) -> None:
        if status := getattr(library, f"conekit_{name}")(*arguments):
            raise RuntimeError(f"conekit_{name} gave status {status}")

    def work() -> int:
        if case.task == "watch":
            events.clear()
            call("watch_f32", handle, *samples)
            call("finish", handle)
            return len(events)
        call("reset", handle)
        call("push_block_f32", handle, *samples)
        if case.task == "enrol":
            call("enrolled_init", store, model, examples, size(len(examples)))
            call("enrol", handle, store, NEW.encode())
            call("classify_with", handle, store, answer)
        else:
            call("classify", handle, answer)
        return int(answer[0])

    call("load", model, weights, size(len(weights)))
    if case.task == "watch":
        call("detector_init", handle, model, scratch, size(len(scratch)), listener, None)
    else:
        call("recognizer_init", handle, model, scratch, size(len(scratch)))
    # The library borrows these for as long as `work` lives.
    work.__dict__["borrowed"] = weights, model, scratch, listener
    return work


def through_python(case: Case) -> int:
    if case.task == "watch":
        return len(case.model.watch(case.take))
    model = copy(case.model).enrol([case.take], [CLASSES]) if case.task == "enrol" else case.model
    return int(model.predict([case.take])[0])


def through_command(case: Case, model: Path, take: Path) -> int:
    if case.task == "watch":
        return len(commands.conekit(1, "watch", model, take, "--json").splitlines())
    if case.task == "enrol":
        trained, model = model, model.with_name("enrolled.cone")
        commands.conekit(1, "enrol", trained, take.parents[1], "-o", model)
    label = json.loads(commands.conekit(1, "classify", model, take, "--json"))["label"]
    return CLASSES if label == NEW else int(label)


def runners(case: Case, library: ctypes.CDLL, folder: Path) -> list[Runner]:
    """Returns a runner for each of `NAMES`."""
    model, array, take = folder / "model.cone", folder / "take.npy", folder / "data" / NEW / "take.npy"
    take.parent.mkdir(parents=True, exist_ok=True)
    case.model.save(model)
    np.save(array, case.take)
    np.save(take, case.take)
    if case.model.sound:
        scipy.io.wavfile.write(take := folder / "take.wav", RATE, case.take)
    works = (
        through_c(library, case, model),
        lambda: through_python(case),
        lambda: through_command(case, model, take),
    )
    in_rust = [contender(layer, case.task, model, array) for layer in ("core", "library")]
    return in_rust + [timed(work, np.asarray) for work in works]
