"""pytest's entry point. Every test run loads it, so it does nothing but add the options."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("gaussderive", "checking the mathematics of documents")
    group.addoption("--gaussderive", action="store_true", help="collect each step of the documents as a test")
    group.addoption(
        "--gaussderive-strict", action="store_true", help="likewise, as `gaussderive check --strict`"
    )
    group.addoption(
        "--gaussderive-baseline", metavar="FILE", help="fail only on what is worse than FILE records"
    )


def pytest_configure(config: pytest.Config) -> None:
    if any(config.getoption(name) for name in ("gaussderive", "gaussderive_strict", "gaussderive_baseline")):
        from gaussderive.pytest_steps import Documents

        config.pluginmanager.register(Documents(config))
