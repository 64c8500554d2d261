"""The rows that read each format, small and large. Inputs are synthetic; answers are columns' means."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas
import scipy.io
import scipy.io.wavfile
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from track import Row, contender, timed, within


def row(
    work: str,
    path: Path,
    peer: str,
    read: Callable[[Path], ArrayLike],
    tolerance: float = 1e-4,
    target: float | None = None,
) -> Row:
    """The peer, like conekit, must end with `f32` frames in rows."""
    size = sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path]))
    theirs = timed(
        lambda: np.ascontiguousarray(read(path), np.float32), lambda frames: frames.mean(0, np.float64)
    )
    return Row(
        f"{work}, {size / 1e6:.3g} MB", target, contender("read", path), {peer: theirs}, within(tolerance)
    )


def arrays(folder: Path, frames: NDArray[np.float64]) -> Iterator[Row]:
    shape = "{} × {}".format(*frames.shape)
    npy, npz, mat = (folder / f"frames.{suffix}" for suffix in ("npy", "npz", "mat"))
    for kind in np.uint8, np.float16, np.float32, np.float64:
        np.save(npy, frames.astype(kind))
        yield row(f"`.npy`, {shape} {kind.__name__}", npy, "`np.load`", np.load, target=0.8)
    np.savez_compressed(npz, x=frames.astype(np.float32))
    yield row(f"Compressed `.npz`, {shape} float32", npz, "`np.load`", lambda path: np.load(path)["x"])
    scipy.io.savemat(mat, {"x": frames})
    yield row(f"`.mat`, {shape} float64", mat, "`loadmat`", lambda path: scipy.io.loadmat(path)["x"])


def tables(folder: Path, frames: NDArray[np.float64]) -> Iterator[Row]:
    path, table = folder / "frames.csv", pandas.DataFrame(frames.round(4)).add_prefix("x")
    forms: dict[str, dict[str, object]] = {
        "CSV": {},
        "CSV with decimal commas": {"sep": ";", "decimal": ","},
        "Quoted CSV": {"quoting": 1},
        "UTF-16 TSV": {"sep": "\t", "encoding": "utf-16"},
    }
    for name, form in forms.items():
        table.to_csv(path, index=False, **form)
        yield row(
            "{}, {} × {}".format(name, *frames.shape),
            path,
            "pandas",
            partial(pandas.read_csv, **form),
            target=0.5,
        )


def pixels(folder: Path) -> ArrayLike:
    images = (Image.open(file).convert("L") for file in folder.iterdir())
    return [np.asarray(image.resize((32, 32), Image.Resampling.BILINEAR)).ravel() for image in images]


def images(folder: Path, rng: np.random.Generator) -> Iterator[Row]:
    for suffix in "png", "jpg":
        for count, (width, height) in (41, (64, 64)), (1, (4000, 3000)):
            (path := folder / f"{suffix}{count}").mkdir()
            for index in range(count):
                blots = Image.fromarray(rng.integers(0, 256, (height // 16, width // 16, 3), np.uint8))
                blots.resize((width, height)).save(path / f"{index}.{suffix}")
            # Pillow rounds to whole levels after each step.
            yield row(f"{count} `.{suffix}` of {width} × {height}", path, "Pillow", pixels, 2)


def mel_frames(path: Path) -> ArrayLike:
    """For 8 kHz. Noise has next to no offset, so none is removed."""
    windows = sliding_window_view(scipy.io.wavfile.read(path)[1] / 2**15, 200)[::80]
    edges = 700 * np.expm1(np.linspace(0, np.log1p(4000 / 700), 42))
    filters = np.array(
        [np.interp(np.arange(129) * 8000 / 256, at, [0, 1, 0]) for at in sliding_window_view(edges, 3)]
    )
    bands = np.cbrt(np.abs(np.fft.rfft(windows * np.hanning(200), 256)) @ (filters.T / filters.sum(1)))
    return np.hstack([bands[:-2], bands[1:-1], bands[2:]])


def sound(folder: Path, rng: np.random.Generator) -> Iterator[Row]:
    for seconds in 0.5, 600:
        scipy.io.wavfile.write(
            path := folder / "noise.wav", 8000, rng.integers(-9999, 9999, int(8000 * seconds), np.int16)
        )
        yield row(f"`.wav`, {seconds} s at 8 kHz", path, "NumPy", mel_frames, 0.05, 1.5)


def every_format(folder: Path) -> Iterator[Row]:
    rng = np.random.default_rng(5)
    for shape in (41, 1024), (100_000, 128):
        yield from arrays(folder, 255 * rng.random(shape))
    for shape in (100, 6), (20_000, 64):
        yield from tables(folder, 255 * rng.random(shape))
    yield from images(folder, rng)
    yield from sound(folder, rng)
