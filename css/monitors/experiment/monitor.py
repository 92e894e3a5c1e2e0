"""The effects of a randomised experiment's arms on its metrics."""

from collections.abc import Mapping
from copy import copy
from threading import RLock
from types import MappingProxyType
from typing import Any, Self

import numpy as np

from css.assumptions import AssumptionError
from css.bounds.experiment.cells import Estimates
from css.bounds.experiment.counts import FALSE_ALARM
from css.bounds.experiment.sums import CONTROL, DENOMINATOR, Sums
from css.data.plan import Plan
from css.monitors.experiment import planning, warehouse
from css.monitors.experiment.analysis import Analysis, ExperimentState
from css.monitors.experiment.batch import Batch, column_name
from css.monitors.experiment.groups import UNUSED
from css.monitors.experiment.metrics import Metric
from css.monitors.experiment.rows import columns_needed, sums_of_rows
from css.monitors.experiment.seen import keys_of
from css.monitors.experiment.settings import arm_names, chances_of, named_metrics
from css.numerics.arrays import Floats
from css.numerics.checks import number
from css.regions.effects import Effect, EffectPath, EffectRegion, EffectTable, place_of


class Experiment:
    """Compares named arms with a control on several metrics, however often you look.

    Each unit must be randomised on its own, with known chances: pairs, blocks and clusters are not
    covered. It comes in one row of one batch, and which batch must not depend on its arm.

    An effect is an arm's mean minus the control's, over all the units so far that had a chance of
    the arm. It may drift. A metric that an arm leaves alone is declared changed with chance at most
    `alpha`, whatever its tails. The interval for a real effect is exact if the metric has a range,
    and else approximate.

    Parameters
    ----------
    allocation : mapping
        Each arm's chance. The first is the control.
    metrics : mapping
        A `Mean` or a `Ratio` for each name.
    alpha : float
        The chance of any error, over all arms, metrics and looks.
    plan : Plan, optional
        Narrows the intervals near a number of units. Its pilot needs the metrics' columns.

    Examples
    --------
    >>> import css
    >>> rng = np.random.default_rng(0)
    >>> arm = rng.choice(["old", "new"], 20_000)
    >>> rows = {"arm": arm, "bought": rng.random(20_000) < np.where(arm == "new", 0.13, 0.1)}
    >>> experiment = Experiment({"old": 0.5, "new": 0.5}, {"bought": css.Mean(lower=0, upper=1)})
    >>> effect = experiment.update(rows, arm="arm", unit=None).effect("bought", "new")
    >>> 0 < effect.low < 0.03 < effect.high, effect.p_value < 0.001, effect.exact
    (True, True, True)
    """

    def __init__(
        self,
        allocation: Mapping[Any, float],
        metrics: Mapping[str, Metric],
        *,
        alpha: float = 0.05,
        plan: Plan | None = None,
    ) -> None:
        if not isinstance(plan, Plan | None):
            raise ValueError(f"plan must be a css.Plan, got {plan!r:.80}")
        arms, self._metrics = arm_names(allocation), named_metrics(metrics)
        chances, level = chances_of(allocation, arms), number("alpha", alpha, 0, 1)
        self._allocation = {arm: float(allocation[arm]) for arm in arms}
        self.analysis = Analysis(arms, chances, self._metrics, level, plan)
        #: Replaced under `lock` and never altered, so a reader that takes it once needs no lock.
        self.state = self.analysis.start()
        self.lock = RLock()
        self._last_table: tuple[object, EffectTable] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"lock": None, "_last_table": None}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes, lock=RLock())

    def __repr__(self) -> str:
        metrics = list(self._metrics)
        return f"<Experiment on {metrics}, alpha={self.alpha:g}, {self.counts}. {self.guarantee}>"

    @property
    def allocation(self) -> Mapping[Any, float]:
        """Each arm's declared chance."""
        return MappingProxyType(self._allocation)

    @property
    def metrics(self) -> Mapping[str, Metric]:
        """The metrics, by name."""
        return MappingProxyType(self._metrics)

    @property
    def alpha(self) -> float:
        """The chance of any error, over all arms, metrics and looks."""
        return self.analysis.alpha

    @property
    def t(self) -> int:
        """The number of units seen."""
        return self.state.t

    @property
    def counts(self) -> dict[Any, int]:
        """The number of units seen in each arm."""
        return dict(zip(self._allocation, map(int, self.state.sizes), strict=True))

    @property
    def guarantee(self) -> str:
        """The promise that every result carries, with its assumptions."""
        inexact = [name for name, metric in self._metrics.items() if not metric.exact]
        caveat = f" For {inexact} that is exact only if the arm changes nothing; else approximate."
        return (
            "Holds each average effect so far, at all looks at once, with probability at least "
            f"1 − {self.alpha:g}, assuming that units are randomised one by one with the declared "
            f"chances.{caveat if inexact else ''}"
        )

    def update(
        self,
        rows: object,
        *,
        arm: str,
        unit: str | None,
        allocation: Mapping[Any, float] | None = None,
    ) -> Self:
        """Take in one batch, with a row for each new unit, and return the experiment.

        Parameters
        ----------
        rows : data frame, mapping of columns, or records
            Their order never matters, and other columns are ignored.
        arm : str
            The column that names each unit's arm.
        unit : str or None
            The column of ids, which are remembered at 8 bytes each so that none comes twice.
            None states that each row is another randomised unit.
        allocation : mapping, optional
            This batch's chances, if they are not the declared ones. An arm with chance 0 is paused:
            its effects leave this batch out.

        Raises
        ------
        ValueError
            For a bad value, an unknown arm, a unit seen before, or a batch whose own counts
            contradict its chances. The experiment stays as it was.
        AssumptionError
            Once the counts of all batches together contradict the chances. The batch is kept, but
            only `before_alarm` gives results.
        """
        analysis, chances = self.analysis, self._chances(allocation)
        batch = Batch(rows, [*self._keys(arm=arm, unit=unit), *columns_needed(analysis.groups)])
        if not batch.length:
            return self
        sums = sums_of_rows(batch, arm, analysis.arms, analysis.groups)
        keys = None if unit is None else keys_of(batch, unit)
        with self.lock:
            units = self.state.units
            if unit is not None and keys is not None:
                if (row := units.first_repeat(keys, ordered := np.sort(keys))) is not None:
                    raise ValueError(
                        f"unit {batch.cells(unit)[row]!r} in row {row} has been seen before. Give "
                        "each unit one row, with its totals over a fixed time from its first "
                        f"exposure, and pass only new units. {UNUSED}"
                    )
                units = units.adding(ordered)
            self.state = state = analysis.advance(self.state, sums, chances)._replace(units=units)
        self._checked(state)
        return self

    def sql(self, table: str, *, arm: str, unit: str | None, batch: str | None) -> str:
        """Return the query whose result `update_sums` takes.

        `table` is put in as it is, so it may be a subquery. It needs one row for each unit. The
        other arguments name its columns. The query finds a `unit` that repeats within one arm and
        batch, but no other.
        """
        self._keys(arm=arm, unit=unit, batch=batch)
        keys = [arm] if batch is None else [batch, arm]
        return warehouse.query(self.analysis.groups, table, keys, unit)

    def update_sums(
        self,
        sums: object,
        *,
        arm: str,
        batch: str | None,
        allocation: Mapping[Any, float] | None = None,
    ) -> Self:
        """Take in the result of `sql`, with the same outcome and errors as `update` on the rows.

        `batch` names the column, such as the day, whose values tell batches apart and sort them
        in time. One seen before is refused. None states that `sums` is one new batch.
        """
        analysis, chances = self.analysis, self._chances(allocation)
        needed = warehouse.sums_needed(analysis.groups)
        table = Batch(sums, [*self._keys(arm=arm, batch=batch), *needed])
        if not table.length:
            return self
        batches = warehouse.read(table, arm, batch, analysis.arms, analysis.groups)
        with self.lock:
            state = self.state
            for label, key, totals in batches:
                labels = state.labels
                if key is not None:
                    if labels.first_repeat(key, key) is not None:
                        raise ValueError(
                            f"batch {label!r} has been seen before. Pass only new batches, each "
                            f"once it is complete. {UNUSED}"
                        )
                    labels = labels.adding(key)
                with warehouse.naming(label):
                    state = analysis.advance(state, totals, chances)._replace(labels=labels)
            self.state = state
        self._checked(state)
        return self

    def before_alarm(self) -> Self:
        """Return a new experiment with the batches from before the counts contradicted the chances.

        It gives the answers that you had then. A leak takes time to show, so they may already be
        biased. It can take mended batches from its own `t` on.
        """
        before = copy(self)
        before.state = before.state.earlier or before.state
        return before

    def table(self) -> EffectTable:
        """Return every arm's effect, lift and adjusted p-value on every metric."""
        state, analysis, last = self._checked(self.state), self.analysis, self._last_table
        if last is not None and last[0] is state.tracks:
            return last[1]
        found = analysis.estimates(state)
        p_values, p_value = analysis.p_values(state, found), analysis.p_value(state)
        columns = self._labels() | found._asdict()
        table = EffectTable(
            **columns, t=state.t, units=state.units_by_arm, p_values=p_values, p_value=p_value
        )
        self._last_table = state.tracks, table
        return table

    def effect(self, metric: str, arm: object) -> Effect:
        """Return the `arm`'s mean of a `metric` minus the control's."""
        return self.table().effect_of(metric, arm)

    def lift(self, metric: str, arm: object) -> Effect:
        """Return the effect over the size of the control's mean: 0.1 is a rise of 10%."""
        return self.table().lift_of(metric, arm)

    def p_value(self) -> float:
        """Return the p-value for "no arm changed any metric", valid whenever you stop.

        It pools the evidence, so it can be small before any one cell's is. A change in a metric's
        spread alone can make it small too.
        """
        return self.analysis.p_value(self._checked(self.state))

    def region(self, arm: object) -> EffectRegion:
        """Return the box that holds an `arm`'s vector of effects, with a column for each metric."""
        return self.table().region(arm)

    def path(self) -> EffectPath:
        """Return the intervals after past batches, at most one for each 2% of growth, and now."""
        state = self.analysis.with_look(self._checked(self.state))
        found = Estimates(*np.stack(state.looks, axis=1))
        return EffectPath(**self._labels(), t=np.array(state.look_units), **found._asdict())

    def units_needed(
        self,
        metric: str,
        arm: object,
        *,
        lift: float | None = None,
        effect: float | None = None,
        power: float = 0.8,
        pilot: object = None,
    ) -> int:
        """Return about how many units, in all arms together, detect a `lift` or an `effect`.

        A single look at that size detects it with about this `power`, and earlier looks add to
        that. The metric's level and spread come from the rows of `pilot`, else from the plan's,
        else from the control's so far. A pilot that lacks the rare large values gives too few.
        """
        analysis = self.analysis
        place_of("metric", metric, tuple(self._metrics))
        place = 1 + place_of("arm", arm, analysis.arms[1:])
        group, at = analysis.locate(metric)
        chosen = slice(at, at + 1)
        if pilot is not None:
            sums = planning.read_pilot(pilot, [analysis.groups[group].only(chosen)]).sums[0]
        else:
            longest = max(self.state.tracks, key=lambda track: track.units)
            control = longest.cells[group].plain.arms(CONTROL)
            every = control if analysis.pilot is None else analysis.pilot.sums[group]
            sums = Sums(*(x[chosen] for x in every))
        if not (sums.high > sums.low)[..., : DENOMINATOR + 1].any():
            raise ValueError(f"pass pilot=, with earlier rows in which {metric!r} varies")
        change = planning.change_of(self._metrics[metric], sums, lift, effect)
        bound, chance = analysis.bound_of(group, chosen), number("power", power, 0, 1)
        return planning.units_needed(bound, sums, place, *change, chance, analysis.log_level)

    def _chances(self, allocation: object) -> Floats:
        if allocation is None:
            return self.analysis.chances
        return chances_of(allocation, self.analysis.arms, pauses=True)

    def _keys(self, *, arm: object, **optional: object) -> list[str]:
        """Return the names of the columns that are not metrics."""
        given = {role: name for role, name in optional.items() if name is not None}
        names = [column_name(role, name) for role, name in ({"arm": arm} | given).items()]
        if any(arm in metric.covariates for metric in self._metrics.values()):
            raise ValueError(f"{arm!r} holds the arms, so it cannot be a covariate. Leave it out.")
        return names

    def _labels(self) -> dict[str, Any]:
        return {
            "metrics": tuple(self._metrics),
            "arms": self.analysis.arms[1:],
            "exact": tuple(metric.exact for metric in self._metrics.values()),
            "alpha": self.alpha,
            "guarantee": self.guarantee,
        }

    def _checked(self, state: ExperimentState) -> ExperimentState:
        if state.earlier is not None:
            raise AssumptionError(
                f"the experiment has {self.analysis.mismatch(state.sizes, state.expected)}. Chance "
                f"alone stops one in {1 / FALSE_ALARM:,.0f}. Look for units lost in one arm, or a "
                "change of allocation that was not passed, and feed the mended batches to a new "
                "experiment. Every batch has been kept: before_alarm() gives the experiment as it "
                f"was at {state.earlier.t:,} units."
            )
        return state
