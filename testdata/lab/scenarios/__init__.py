"""The scenario tables. Every module here lists its scenarios in SCENARIOS."""

import importlib
import pkgutil

from harness.scenario import Scenario


def all_scenarios() -> list[Scenario]:
    tables = (importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__))
    return [scenario for table in tables for scenario in table.SCENARIOS]
