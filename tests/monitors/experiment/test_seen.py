import datetime
import pickle
import uuid
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import css
from css.monitors.experiment.batch import Batch
from css.monitors.experiment.seen import Seen, keys_of, keys_of_ids
from tests.monitors.experiment.shop import day, fed

ID = uuid.UUID(int=7)


def key(value):
    return int(keys_of_ids(np.array([value], dtype=object))[0])


@pytest.mark.parametrize("dtype", ["i2", "i8", "f4", "f8", "O", "U9", "S9"])
def test_a_whole_number_is_its_own_key_in_every_type(dtype):
    keys = keys_of_ids(np.array([0, 7, -12, 30000]).astype(dtype))
    assert keys.tolist() == [0, 7, 2**64 - 12, 30000]


@pytest.mark.parametrize(
    "forms",
    [
        (ID, str(ID), str(ID).encode()),
        (2**64 - 1, str(2**64 - 1), np.uint64(2**64 - 1), Decimal(2**64 - 1)),
        (10**30, str(10**30)),
        (
            "2027-01-04",
            datetime.date(2027, 1, 4),
            pd.Timestamp("2027-01-04"),
            np.datetime64("2027-01-04"),
        ),
    ],
)
def test_one_id_has_one_key(forms):
    assert len(set(map(key, forms))) == 1


def test_a_series_of_times_keeps_its_zone_in_the_keys_that_saved_files_hold():
    moment = pd.Timestamp("2027-01-04", tz="Europe/Paris")
    assert keys_of(Batch({"day": pd.Series([moment])}, ["day"]), "day") == [key(str(moment))]


def test_different_ids_have_different_keys_whatever_stands_beside_them():
    ids = [
        "7",
        "07",
        "+7",
        "7 ",
        "7.0",
        "-0",
        "0",
        "-",
        "",
        "a",
        "a\0",
        "\0a",
        "é",
        "a" * 8,
        "a" * 9,
    ]
    ids += [str(2**64), str(2**64 + 7), str(7 - 2**64), "x" * 300 + "1", "x" * 300 + "2", "1.5"]
    keys = keys_of_ids(np.array(ids, dtype=object)).tolist()
    assert keys == list(map(key, ids))
    assert len(set(keys)) == len(ids)


def test_similar_ids_collide_as_rarely_as_random_keys():
    keys = keys_of_ids(np.array([f"user-{i:012}" for i in range(200_000)], dtype=object))
    assert len(np.unique(keys)) == len(keys)
    for half in (keys >> np.uint64(32), keys & np.uint64(2**32 - 1)):
        assert len(keys) - len(np.unique(half)) < 20  # 4.7 on average


def test_a_key_never_changes_since_files_hold_it():
    assert key("user-1") == 10983408705699558171


def test_every_key_is_found_among_few_runs():
    rng, seen = np.random.default_rng(0), Seen()
    parts = np.split(rng.permutation(5000).astype(np.uint64), np.unique(rng.integers(1, 5000, 300)))
    for keys in parts:
        assert seen.first_repeat(keys, np.sort(keys)) is None
        seen = seen.adding(np.sort(keys))
    assert len(seen.runs) <= np.log2(5000) + 1
    for keys in parts:
        again = np.array([9999, keys[-1]], dtype=np.uint64)
        assert seen.first_repeat(again, np.sort(again)) == 1


def test_a_unit_costs_eight_bytes():
    days = [
        day(number).assign(user=lambda x: "user-" + x["user"].astype(str)) for number in range(5)
    ]
    metrics = {"views": css.Mean()}
    sizes = [len(pickle.dumps(fed(*days, metrics=metrics, unit=x))) for x in ("user", None)]
    assert (sizes[0] - sizes[1]) / 15_000 == pytest.approx(8, abs=0.1)
