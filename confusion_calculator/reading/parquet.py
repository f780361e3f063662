"""Parquet files, which hold cases or, now and then, a saved matrix."""

from pathlib import Path

from confusion_calculator.core.errors import InputError
from confusion_calculator.reading.case_table import SAMPLE_ROWS, named_header
from confusion_calculator.reading.cases import read_cases
from confusion_calculator.reading.frames import POLARS_ERRORS, parquet_table
from confusion_calculator.reading.grids import GridReader, chosen_columns
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading


def read_parquet(path: Path, options: ReadOptions) -> Reading:
    try:
        table = parquet_table(path, options)
        names = ["" if name.startswith("__index_level_") else name for name in table.names]
        if len(table.sample) < SAMPLE_ROWS and named_header([names], chosen_columns(options)) is None:
            reader = GridReader([names, *table.sample], options)
            if reading := reader.by_names() or reader.by_shape():
                return reading
        return read_cases(table, options)
    except (*POLARS_ERRORS, OSError):
        raise InputError("The Parquet file is damaged or cut short. Export it again.") from None
