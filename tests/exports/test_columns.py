"""A report names the columns that it was counted from. The cases are made up."""

import pytest

from confusion_calculator import cli

CASES = "truth,guess,note\n" + "a,a,x\nb,a,y\nb,b,z\n" * 9


@pytest.mark.parametrize(
    ("flags", "named"),
    [([], "truth (actual), guess (predicted)"), (["--swap-axes"], "truth (predicted), guess (actual)")],
)
def test_columns_are_named_and_kept_in_an_export(tmp_path, capsys, flags, named):
    cases, export = tmp_path / "cases.csv", tmp_path / "run.json"
    cases.write_text(CASES)
    flags = [*flags, "--actual", "truth", "--predicted", "guess"]
    cli.main(["report", str(cases), *flags, "--format", "json", "-o", str(export)])
    cli.main(["report", str(export)])
    assert f"File: cases.csv. Columns: {named}." in capsys.readouterr().out
