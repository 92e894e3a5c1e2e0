from contextlib import suppress

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import css
from css.monitors.experiment import rows as reader
from tests.monitors.experiment.shop import ARMS, METRICS, assert_same, day, fed

ROWS = day(0, 600)
FORMS = {
    "shuffled": lambda x: x.sample(frac=1, random_state=0).iloc[:, ::-1],
    "sorted by arm": lambda x: x.sort_values(["variant", "revenue"]),
    "nullable": lambda x: x.convert_dtypes(),
    "objects": lambda x: x.astype(object),
    "categories": lambda x: x.astype({"variant": "category", "user": "category"}),
    "polars": lambda x: pl.DataFrame(x.to_dict("list")),
    "lazy": lambda x: FORMS["polars"](x).lazy(),
    "query": lambda x: duckdb.from_df(x),
    "ids in the index": lambda x: x.set_index(["user", "variant"]),
    "nulls": lambda x: FORMS["polars"](x).fill_nan(None).cast({"rating": pl.Int8}),
    "enum": lambda x: FORMS["polars"](x).cast({"variant": pl.Enum(["x", *ARMS])}),
    "string views": lambda x: pa.table(FORMS["polars"](x)),
    "a dictionary of views": lambda x: pa.table(FORMS["enum"](x)),
    "decimals": lambda x: FORMS["polars"](x).cast({"views": pl.Decimal(9, 2), "user": pl.Int128}),
    "lists": lambda x: x.to_dict("list"),
    "series": lambda x: x.to_dict("series"),
    "nullable series": lambda x: x.convert_dtypes().to_dict("series"),
    "polars series": lambda x: FORMS["nulls"](x).to_dict(),
    "Arrow columns": lambda x: dict(zip(x, pa.table(x).columns, strict=True)),
    "null decimals": lambda x: FORMS["nulls"](x).cast({"rating": pl.Decimal(9, 2)}),
    "Python's decimals": lambda x: FORMS["null decimals"](x).to_dict(as_series=False),
    "masked": lambda x: x.to_dict("list") | {"wait": np.ma.masked_invalid(x["wait"].to_numpy())},
    "records": lambda x: x.to_dict("records"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_batch_gives_the_same_table(form):
    assert_same(fed(FORMS[form](ROWS)), fed(ROWS))


def test_one_row_may_be_a_record_or_a_series():
    frames = [ROWS.iloc[[at]] for at in range(12)]
    assert_same(fed(*ROWS.iloc[:12].to_dict("records")), fed(*frames))
    assert_same(fed(*(ROWS.iloc[at] for at in range(12))), fed(*frames))


def test_the_size_of_a_block_changes_nothing(monkeypatch):
    metrics = METRICS | {"views": css.Mean(), "clicks": css.Mean()}
    wanted = fed(ROWS, metrics=metrics)
    monkeypatch.setattr(reader, "_BLOCK_ROWS", 7)
    monkeypatch.setattr(reader, "_BLOCK_SIZE", 7)
    assert_same(fed(ROWS, metrics=metrics), wanted)


@pytest.mark.parametrize("form", FORMS)
def test_a_batch_that_is_converted_in_spans_gives_the_same_table(form, monkeypatch):
    wanted = fed(ROWS)
    monkeypatch.setattr(reader, "_BLOCK_ROWS", 250)
    monkeypatch.setattr(reader, "_SPAN_SIZE", 1)
    assert_same(fed(FORMS[form](ROWS)), wanted)


def test_a_bad_cell_in_a_later_span_is_named_by_its_row_in_the_batch(monkeypatch):
    monkeypatch.setattr(reader, "_BLOCK_ROWS", 3)
    monkeypatch.setattr(reader, "_SPAN_SIZE", 1)
    with pytest.raises(ValueError, match="row 7, column 'revenue' is 'x'"):
        fed(changed("revenue", "x"))


@pytest.mark.parametrize("hold", [pd.DataFrame, pl.DataFrame, pa.table, dict])
@pytest.mark.parametrize("cell", [int, float, "arm {}".format])
def test_each_of_many_arms_has_its_own_rows(hold, cell):
    rng, names = np.random.default_rng(0), [at if cell is float else cell(at) for at in range(30)]
    places, y = rng.integers(30, size=3000), rng.random(3000)
    experiment = css.Experiment(dict.fromkeys(names, 1 / 30), {"y": css.Mean()})
    experiment.update(hold({"arm": list(map(cell, places)), "y": y}), arm="arm", unit=None)
    means = np.bincount(places, y) / np.bincount(places)
    found = [experiment.effect("y", arm).estimate for arm in names[1:]]
    assert found == pytest.approx(means[1:] - means[0])


@pytest.mark.parametrize("hold", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("cell", [[1], {"name": 1}])
def test_an_arm_that_is_no_name_is_refused(hold, cell):
    experiment = css.Experiment({0: 0.5, 1: 0.5}, {"y": css.Mean()})
    with pytest.raises(ValueError, match="column 'arm' must name one arm in each row"):
        experiment.update(hold({"arm": [cell] * 2, "y": [1, 2]}), arm="arm", unit=None)


@pytest.mark.parametrize("hold", [pd.DataFrame, pl.DataFrame])
def test_unknown_arms_are_named_in_order_from_every_span(hold, monkeypatch):
    monkeypatch.setattr(reader, "_BLOCK_ROWS", 3)
    monkeypatch.setattr(reader, "_SPAN_SIZE", 1)
    experiment = css.Experiment({"a": 0.5, "b": 0.5}, {"y": css.Mean()})
    with pytest.raises(ValueError, match=r"holds \['z', 'c', 'x', 'd'\]"):
        experiment.update(hold({"arm": [*"azbabcaxd"], "y": [1] * 9}), arm="arm", unit=None)


@pytest.mark.parametrize("hold", [pd.DataFrame, pl.DataFrame, pa.table])
def test_an_arm_may_be_named_by_any_unsigned_integer(hold):
    names = [1, 2**63 + 1]
    rows = hold({"arm": np.array([*names, 1], np.uint64), "y": [1, 2, 3]})
    experiment = css.Experiment(dict.fromkeys(names, 0.5), {"y": css.Mean()})
    assert list(experiment.update(rows, arm="arm", unit=None).counts.values()) == [2, 1]


def test_an_arrow_dictionary_may_list_an_arm_twice():
    arm = pa.DictionaryArray.from_arrays([0, 1, 2, 2, 1], ["a", "b", "a"])
    experiment = css.Experiment({"a": 0.5, "b": 0.5}, {"y": css.Mean()})
    experiment.update(pa.table({"arm": arm, "y": [1] * 5}), arm="arm", unit=None)
    assert experiment.counts == {"a": 3, "b": 2}


@pytest.mark.parametrize(
    "hold", [pd.DataFrame, pl.DataFrame, lambda x: pd.DataFrame(x, dtype="Int8").to_dict("series")]
)
def test_memory_does_not_grow_with_the_rows(hold, peak_memory):
    def peak(length):
        rows = hold({"arm": np.arange(length) % 2, "y": np.ones(length, np.float32)})
        experiment = css.Experiment({0: 0.5, 1: 0.5}, {"y": css.Mean()})
        return peak_memory(lambda: experiment.update(rows, arm="arm", unit=None))

    assert peak(6_000_000) < 1.2 * peak(2_000_000)


def test_arms_may_be_booleans_and_the_control_is_the_first():
    rows = day(0, arms={"control": 0.5, "new": 0.5})
    rows["variant"] = rows["variant"] == "new"
    forward, backward = (fed(rows, arms=dict.fromkeys(x, 0.5)) for x in ([False, True], [1, 0]))
    assert forward.effect("bought", True).estimate == -backward.effect("bought", 0).estimate > 0


def test_the_rows_are_left_as_they_were():
    columns = {name: ROWS[name].to_numpy(copy=True) for name in ROWS}
    fed(columns)
    pd.testing.assert_frame_equal(pd.DataFrame(columns), ROWS)


def changed(column, value):
    rows = day(1, 600).astype({column: object})
    rows.loc[7, column] = value
    return rows


def assert_refused_and_nothing_lost(rows, message):
    experiment = fed(ROWS)
    with pytest.raises(ValueError, match=message):
        experiment.update(rows, arm="variant", unit="user")
    assert_same(experiment.update(day(1), arm="variant", unit="user"), fed(ROWS, day(1)), rtol=0)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (changed("variant", "nwe"), r"holds \['nwe'\], but the arms are"),
        (changed("variant", None), "but the arms are"),
        (changed("bought", 2), r"'bought' holds 2, outside \[0, 1\]"),
        (changed("rating", 0), r"holds 0, outside \[1, 5\]"),
        (changed("bought", None), "missing value.*missing='skip'"),
        (changed("spent_before", np.nan), "missing value.*any constant"),
        (changed("revenue", np.inf), "holds inf"),
        (changed("revenue", -1e200), "must be within"),
        (changed("revenue", "12"), "row 7, column 'revenue' is '12', not a number"),
        (changed("revenue", 10**400), "row 7, column 'revenue' is too large for a float"),
        (changed("views", -1), "cannot be negative"),
        (changed("user", 5), "unit 5 in row 7 has been seen before"),
        (changed("user", 10**6), "unit 1000000 in row 7 has been seen before"),
        (changed("user", None), "missing id"),
        (changed("user", 2.0**60), "too large to keep"),
        (day(1).drop(columns="views"), r"\['views'\] are needed"),
        (day(1).assign(views=pd.Timestamp(0)), "not a number"),
        (day(1).to_dict("list") | {"views": [1]}, "one length"),
        (day(1).to_dict("series") | {"views": day(1)["views"][::-1]}, "different indexes"),
        (np.zeros((3, 3)), "need a frame"),
        (day(1).query("variant != 'new'"), "must hold all the arms"),
        (day(1, arms={"control": 0.8, "new": 0.1, "same": 0.1}), "pass them as allocation"),
    ],
)
def test_a_bad_batch_is_refused_and_nothing_is_lost(rows, message):
    assert_refused_and_nothing_lost(rows, message)


def test_a_metric_that_holds_vectors_is_refused_and_nothing_is_lost():
    # Built here: Polars' threads, once started at import, would hang the mutation script's forks.
    rows = FORMS["polars"](day(1)).with_columns(pl.concat_arr("views", "views"))
    assert_refused_and_nothing_lost(rows, "is a vector")


def test_a_slow_leak_from_one_arm_stops_the_results_for_good_and_keeps_the_batches():
    experiment, leaky = fed(), {"control": 0.42, "new": 0.38, "same": 0.2}

    def leak():
        for number in range(100):
            experiment.update(day(number, 1000, leaky), arm="variant", unit="user")

    with pytest.raises(css.AssumptionError, match="Every batch has been kept"):
        leak()
    before = experiment.t
    with pytest.raises(css.AssumptionError):
        experiment.update(day(500, 1000), arm="variant", unit="user")
    assert experiment.t == before + 1000
    for question in (experiment.table, experiment.p_value, experiment.path):
        with pytest.raises(css.AssumptionError, match="declared chances"):
            question()


def test_unit_must_be_given():
    with pytest.raises(TypeError, match="unit"):
        fed().update(ROWS, arm="variant")
    assert fed(ROWS, ROWS, unit=None).t == 1200


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fed(arms={"a": 1}), "two or more arms"),
        (lambda: fed(arms={"a": 0.5, "b": 0.4}), "sum to 1"),
        (lambda: fed(arms={"a": 0.5, "b": 0.5, "c": 0}), "allocation= with 0"),
        (lambda: fed(arms={(1,): 0.5, "b": 0.5}), "an arm's name"),
        (lambda: fed(metrics={}), "must map names"),
        (lambda: fed(metrics={"y": css.Mean}), "must map names"),
        (lambda: fed(metrics={"y": css.Mean(covariates=["y"])}), "must all differ"),
        (lambda: fed(alpha=1), "alpha"),
        (lambda: fed(plan=1000), "css.Plan"),
        (lambda: css.Mean(0), "by keyword"),
        (lambda: css.Mean(lower=1, upper=1), "must be below"),
        (lambda: css.Mean(upper=1, cap=1), "not both"),
        (lambda: css.Mean(lower=np.nan), "lower must be a number"),
        (lambda: css.Ratio("a", "b", missing="drop"), "'raise' or 'skip'"),
        (lambda: fed().update(ROWS, arm=ROWS["variant"], unit=None), "name of a column"),
        (lambda: fed().update(ROWS, arm="variant", unit=None, allocation={}), "each of"),
        (lambda: fed().effect("sales", "new"), "the metric must be one of"),
        (lambda: fed().lift("bought", "control"), r"one of \['new', 'same'\]"),
    ],
)
def test_a_bad_setting_names_its_remedy(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_batches_before_the_counts_rang_give_their_results_and_take_more(tmp_path):
    experiment, leaky = fed(), {"control": 0.44, "new": 0.36, "same": 0.2}
    days = [day(number, 1000, leaky) for number in range(20)]
    for rows in days:
        with suppress(css.AssumptionError):
            experiment.update(rows, arm="variant", unit="user")
    css.save(experiment, tmp_path / "rung.css")
    kept = experiment.before_alarm().t // 1000
    with pytest.raises(css.AssumptionError, match=rf"before_alarm\(\) .* at {kept},000 units"):
        fed(*days[: kept + 1])
    for rung in (experiment, css.load(tmp_path / "rung.css")):
        before = rung.before_alarm()
        assert_same(before, fed(*days[:kept]))
        # The ids of the batch that rang are free again.
        assert before.update(day(kept, 10), arm="variant", unit="user").t == 1000 * kept + 10
        assert rung.t == 20_000


def test_before_any_alarm_the_earlier_experiment_is_a_separate_copy():
    experiment = fed(ROWS)
    assert experiment.before_alarm().update(day(1, 5), arm="variant", unit="user").t == 605
    assert experiment.t == 600


def test_the_arm_cannot_be_a_covariate():
    with pytest.raises(ValueError, match="cannot be a covariate"):
        fed(ROWS, metrics={"bought": css.Mean(covariates=["variant"])})


@pytest.mark.parametrize("form", [pd.DataFrame, pl.DataFrame, dict])
@pytest.mark.parametrize("arms", [20, 300])
def test_many_arms_are_told_apart(form, arms):
    names = [f"arm {at}" for at in range(arms)]
    places = np.random.default_rng(0).integers(arms, size=3000)
    rows = form({"variant": [names[at] for at in places], "y": places})
    found = fed(rows, arms=dict.fromkeys(names, 1 / arms), metrics={"y": css.Mean()}, unit=None)
    assert list(found.counts.values()) == np.bincount(places).tolist()


def test_a_metric_that_is_never_negative_cannot_fall_by_more_than_all():
    metrics = {x: css.Mean("bought", lower=-1 * (x == "signed"), upper=1) for x in ("a", "signed")}
    table = fed(day(0, 50), metrics=metrics | {"revenue": css.Mean(lower=0)}).table()
    assert table.lift_low[:, 0].tolist() == [-1, -np.inf, -1]
