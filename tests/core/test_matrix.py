import numpy as np
import pytest

from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.run import Run
from confusion_calculator.report.report import build_report
from confusion_calculator.scenario.scenario import Scenario


@pytest.mark.parametrize(("kind", "scale"), [(np.uint8, 3), (np.int32, 10**5), (np.int64, 10**12), (np.uint64, 10**12)])
def test_numpy_integers_do_not_overflow(kind, scale):
    matrix = Matrix.of(np.array([[50, 10], [5, 85]], kind) * kind(scale))
    mcc = build_report(Scenario(Run.of(matrix))).results.metrics.overall["mcc"]
    assert mcc.value == pytest.approx((50 * 85 - 5 * 10) / (55 * 60 * 90 * 95) ** 0.5, rel=1e-14)
    assert matrix.total == 150 * scale
