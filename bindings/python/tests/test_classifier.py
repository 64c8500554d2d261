"""The classifier, as scikit-learn and its users call it."""

import copy
import enum
import json
import pickle
import re
import subprocess
import sys
import tracemalloc
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from conftest import gesture, gestures
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV, cross_val_score

import conekit
from conekit import Classifier

X, y = gestures(1)
X_test, y_test = gestures(2)


def command(*arguments: object) -> str:
    program = Path(sys.executable).with_name("conekit")
    return subprocess.run([program, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def frame(take: Any) -> pd.DataFrame:
    return pd.DataFrame(take, columns=["ax", "ay", "az"]).assign(time_ms=20 * np.arange(len(take)))


def test_scores_follow_the_sorted_classes(fitted: Classifier) -> None:
    assert fitted.classes_.tolist() == [2, 10, 33]
    assert fitted.predict(X_test).tolist() == y_test
    assert fitted.classes_[fitted.decision_function(X_test).argmax(1)].tolist() == y_test
    assert fitted.score(X_test, y_test) == 1
    assert fitted.score(X_test[:2], [10, 10], sample_weight=[3, 1]) == 0.75
    assert fitted.predict([]).shape == (0,)


Colour = enum.Enum("Colour", "RED GREEN BLUE")


@pytest.mark.parametrize("names", [["b", "é", "a"], [0.5, -1.0, 2.0], list(Colour), [(1, 2), "a", 3]])
def test_labels_come_back_with_their_type(names: list[Any]) -> None:
    guesses = Classifier().fit(X, names * 8).predict(X_test[:3]).tolist()
    assert [(type(guess), guess) for guess in guesses] == [(type(name), name) for name in names]


def test_it_works_in_scikit_learn(fitted: Classifier) -> None:
    assert is_classifier(fitted)
    assert repr(clone(Classifier("msm", rank=2))) == "Classifier(method='msm', rank=2)"
    assert cross_val_score(Classifier(), X, y, cv=2, error_score="raise").min() == 1
    assert cross_val_score(Classifier(), X, np.equal(y, 2), cv=2, scoring="roc_auc").min() == 1
    search = GridSearchCV(Classifier(), {"max_size": np.array([8192, 16384])}, cv=2, error_score="raise")
    assert search.fit(X, y, groups=None).score(X_test, y_test) == 1
    again = pickle.loads(pickle.dumps(fitted))
    assert again.predict(X_test).tolist() == y_test
    assert np.array_equal(again.decision_function(X_test), fitted.decision_function(X_test))


def test_every_training_option_of_the_command_is_a_parameter() -> None:
    section = re.split(r"\n\w.*:\n", command("train", "--help").split("Training:\n")[1])[0]
    flags = {flag.replace("-", "_") for flag in re.findall(r"^ +--([\w-]+)", section, re.MULTILINE)}
    assert flags - Classifier().get_params().keys() == {"accept"}
    assert "acceptance" in Classifier().get_params()


def test_every_layout_gives_the_same_scores() -> None:
    takes, labels = gestures(3, rows=64)
    cube = np.array(takes)
    expected = Classifier().fit(takes, labels).decision_function(takes)
    for layout, first in (cube, False), (cube.tolist(), False), (cube.transpose(0, 2, 1).copy(), True):
        found = Classifier(channels_first=first).fit(layout, labels).decision_function(layout)
        assert np.array_equal(found, expected)


def test_data_frames_lose_their_clock_and_are_read_by_name(tmp_path: Path) -> None:
    model = Classifier().fit(map(frame, X), pd.Series(y))
    expected = model.decision_function(X_test)
    shuffled = [frame(take).assign(note="text")[["note", "az", "time_ms", "ax", "ay"]] for take in X_test]
    assert np.array_equal(
        model.decision_function([it.rename(columns=str.upper) for it in shuffled]), expected
    )
    with pytest.raises(conekit.InputError, match=r"X\[0\].*ay"):
        model.predict([frame(X[0]).drop(columns="ay")])
    model.save(tmp_path / "model.cone")
    assert conekit.load(tmp_path / "model.cone").rate == pytest.approx(50)


def test_contiguous_takes_are_not_copied(fitted: Classifier) -> None:
    take = np.tile(X[0].astype(np.float32), (10_000, 1))
    tracemalloc.start()
    fitted.predict([take])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < take.nbytes / 100


def test_models_pass_between_python_and_the_command(fitted: Classifier, tmp_path: Path) -> None:
    for index, (take, label) in enumerate(zip(X, y, strict=True)):
        (tmp_path / "data" / str(label)).mkdir(parents=True, exist_ok=True)
        np.save(tmp_path / "data" / str(label) / f"{index}.npy", take)
    command("train", tmp_path / "data", "-o", tmp_path / "theirs.cone")
    theirs = Classifier.load(tmp_path / "theirs.cone", label_type=int)
    assert theirs.predict(X_test).tolist() == y_test
    assert np.allclose(theirs.decision_function(X_test), fitted.decision_function(X_test), atol=1e-4)

    fitted.save(tmp_path / "ours.cone")
    answer = json.loads(command("classify", tmp_path / "ours.cone", tmp_path / "data/10/0.npy", "--json"))
    assert answer["scores"]["10"] == pytest.approx(fitted.decision_function(X[:1])[0, 1])
    fitted.export(tmp_path / "ours.h")
    command("export", tmp_path / "ours.cone", "-o", tmp_path / "theirs.h", "--name", "ours")
    assert (tmp_path / "ours.h").read_text() == (tmp_path / "theirs.h").read_text()


def test_enrolment_adds_a_class(fitted: Classifier) -> None:
    rng = np.random.default_rng(4)
    new = [gesture(4, rng) for _ in range(6)]
    taught = copy.copy(fitted).enrol(new[:5], [7] * 5)
    assert taught.classes_.tolist() == [2, 7, 10, 33]
    assert taught.predict([new[5], *X_test[:3]]).tolist() == [7, 10, 2, 33]
    assert fitted.classes_.tolist() == [2, 10, 33]


def test_one_class_tells_anomalies() -> None:
    model = Classifier().fit(gestures(5, each=20)[0][::3])
    assert model.decision_function(X_test[::3]).min() > model.decision_function(X_test[1::3]).max()
    assert not any(found.accepted for found in model.classify(X_test[1::3]))


def test_groups_are_held_out_and_the_report_shows_in_a_notebook() -> None:
    groups = np.arange(len(X)) // 6
    assert "group" in Classifier().fit(X, y, groups).summary_
    for report in Classifier().report(X, y, groups), Classifier().report(X, y, test=(X_test, y_test)):
        assert report.accuracy == 1
        assert "Confusion matrix" in report._repr_html_()


def test_integer_sound_is_at_full_scale() -> None:
    rng, time = np.random.default_rng(6), np.linspace(0, 0.4, 3200)

    def chirp(slope: int) -> Any:
        tone = np.sin(2 * np.pi * (rng.uniform(900, 1000) + slope * time) * time) * np.hanning(len(time))
        return (9000 * tone + rng.normal(0, 30, len(time))).astype(np.int16)

    slopes = [-700, 900] * 6
    model = Classifier(sound=True, rate=8000).fit([chirp(slope) for slope in slopes], slopes)
    heard = [chirp(-700), chirp(900)]
    assert model.predict(heard).tolist() == [-700, 900]
    assert np.array_equal(model.decision_function(heard), model.decision_function(np.array(heard) / 32768))


def test_errors_are_typed_and_name_their_cause(fitted: Classifier, tmp_path: Path) -> None:
    (tmp_path / "text").write_text("this is no model, though it is long enough to be one")
    cases = [
        (conekit.NotFittedError, "fit", lambda: Classifier().predict(X)),
        (conekit.InputError, r"X\[1\].*finite", lambda: fitted.predict([X[0], X[1] * np.nan])),
        (conekit.InputError, r"X\[40\].*2 values", lambda: fitted.predict([X[0]] * 40 + [X[0][:, :2]])),
        (conekit.InputError, "empty", lambda: fitted.predict([X[0][:0]])),
        (conekit.InputError, r"\[take\]", lambda: fitted.predict(X[0])),
        (conekit.InputError, "real numbers", lambda: fitted.predict([X[0] * 1j])),
        (conekit.InputError, "23 items", lambda: Classifier().fit(X, y[1:])),
        (conekit.InputError, r"y\[0\] is missing", lambda: Classifier().fit(X, [np.nan, *y[1:]])),
        (conekit.TrainError, "no sets", lambda: Classifier().fit([], [])),
        (conekit.TrainError, "one of", lambda: Classifier("svm").fit(X, y)),
        (conekit.TrainError, "smallest", lambda: Classifier(max_size=10).fit(X, y)),
        (conekit.TrainError, "rank", lambda: Classifier(rank=-1).fit(X, y)),
        (conekit.TrainError, "no parameter", lambda: Classifier().set_params(depth=3)),
        (conekit.ModelError, "not a conekit model", lambda: conekit.load(tmp_path / "text")),
        (FileNotFoundError, "absent", lambda: conekit.load(tmp_path / "absent")),
    ]
    for kind, message, call in cases:
        with pytest.raises(kind, match=message):
            call()
